"""What must last: users, tokens, photos, tags and sessions, in SQLite or PostgreSQL."""
