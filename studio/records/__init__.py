"""The specification's records, with its names, fields and values."""
