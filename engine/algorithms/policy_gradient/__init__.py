"""Policy gradient methods (Sutton & Barto, chapter 13)."""
