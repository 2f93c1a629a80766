"""Write the outputs that depend on a whole task: local links, chunks and llms.txt."""
