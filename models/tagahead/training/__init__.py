"""From a corpus to a pack."""
