"""The lists beside the document."""
