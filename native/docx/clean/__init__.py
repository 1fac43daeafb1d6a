"""Removes from an outgoing file whatever it does not promise, then reads it again to see what is left."""
