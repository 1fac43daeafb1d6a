"""Asking modules, and answering what they ask."""
