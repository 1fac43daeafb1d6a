"""A throwaway copy of a document, laid out as a PDF."""
