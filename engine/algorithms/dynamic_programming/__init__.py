"""Dynamic programming (Sutton & Barto, chapter 4)."""
