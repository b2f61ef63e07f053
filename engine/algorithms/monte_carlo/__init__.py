"""Monte Carlo methods (Sutton & Barto, chapter 5)."""
