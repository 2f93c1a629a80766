"""The only writer of a task: its layout, its files and its ledger."""
