"""Qt views of a subject. They draw and emit intentions, and never write."""
