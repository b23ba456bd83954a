"""Signals: each scores tags for a query from one kind of knowledge."""
