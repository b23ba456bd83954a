"""One module a subcommand of ``tagahead``."""
