"""Builds what ships in ``tagahead/data`` from the public data sets."""
