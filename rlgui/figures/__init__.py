"""The tab with the textbook's figures."""
