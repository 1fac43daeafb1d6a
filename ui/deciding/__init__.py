"""The sheet shown before each decision."""
