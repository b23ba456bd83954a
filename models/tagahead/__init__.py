"""Tag suggestions for photos. The library imports neither Flask nor RQ."""
