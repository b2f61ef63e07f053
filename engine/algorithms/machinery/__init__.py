"""What the algorithms share and the book leaves out: loops, tables, defaults and display."""
