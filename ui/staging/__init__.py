"""Sequences of stages."""
