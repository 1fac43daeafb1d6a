"""The programs and people that the lawyer connects."""
