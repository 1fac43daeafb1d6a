"""The lawyer’s own edits, written as tracked changes."""
