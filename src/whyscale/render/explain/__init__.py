"""`explain`: from an analysis to its document, and from the document to text."""
