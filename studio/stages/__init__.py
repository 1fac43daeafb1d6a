"""Sequences of stages: building, checking and running them."""
