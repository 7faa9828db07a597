"""Experiments on the rivals. ``mormax study NAME`` calls ``main`` in the file NAME."""
