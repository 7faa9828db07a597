"""Spread independent tasks over cores or a cluster, and keep their results."""
