"""The view of a PDF’s pages."""
