"""Analyzers turn a photo into facts."""
