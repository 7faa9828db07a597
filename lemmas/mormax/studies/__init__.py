"""Experiments on Mormax. ``mormax study NAME`` calls ``main`` in the file or folder NAME."""
