"""File formats and outside editors: no Qt."""
