"""Writing results to files. Qt is loaded only to draw."""
