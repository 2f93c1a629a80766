"""Read a task, with no lock and no ledger."""
