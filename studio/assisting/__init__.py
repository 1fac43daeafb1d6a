"""Asking modules without closing the round, and answering what they ask in turn."""
