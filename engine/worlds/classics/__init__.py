"""The textbook's worlds that are neither grids nor Blackjack, with their numbers as options."""
