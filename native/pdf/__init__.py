"""PDF files: their pages, pictures and words, and the process that holds them."""
