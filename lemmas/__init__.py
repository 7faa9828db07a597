"""The built-in papers, one to a folder. They are written against the public API of ``verify`` alone."""
