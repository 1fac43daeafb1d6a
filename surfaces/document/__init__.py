"""The Review view of a text document."""
