"""Proof of sign-off: a review’s exported record, and what can be said of any file."""
