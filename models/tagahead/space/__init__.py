"""Words and untagged photos in one space: the second paper's method, and search."""
