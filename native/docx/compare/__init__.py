"""Marks the differences from an old document as tracked changes in a new one."""
