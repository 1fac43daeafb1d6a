"""The review itself: no Qt and no file formats."""
