"""Reading a photo file: its metadata and its pixels."""
