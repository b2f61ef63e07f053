"""One algorithm on one world: its setup, its progress, and what can be read off it."""
