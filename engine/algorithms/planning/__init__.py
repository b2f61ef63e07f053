"""Planning and learning (Sutton & Barto, chapter 8)."""
