"""Both papers' experiments on any corpus, and the report of them."""
