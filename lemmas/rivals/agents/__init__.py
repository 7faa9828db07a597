"""Published algorithms, one to a file."""
