"""Convert a `Source` to a `Page`, in worker processes."""
