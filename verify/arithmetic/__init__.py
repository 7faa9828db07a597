"""Floats find a case, and checked numbers judge it. ``docs/arithmetic.md`` explains how."""
