"""Temporal-difference learning (Sutton & Barto, chapters 6, 7 and 12)."""
