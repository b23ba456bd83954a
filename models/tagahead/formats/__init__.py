"""Readers and writers of the files that tags travel in."""
