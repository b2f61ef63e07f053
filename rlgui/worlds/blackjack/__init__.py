"""The picture of Blackjack, and its table."""
