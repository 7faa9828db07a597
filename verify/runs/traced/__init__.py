"""Runs of an ``Agent``, which is driven by events. They keep a trace for instruments to read."""
