"""The lab book: states and their readings, which a visitor's browser keeps."""
