"""Word documents. The XML is the only truth; everything else is read from it."""
