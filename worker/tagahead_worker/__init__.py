"""RQ jobs: thin calls into the library."""
