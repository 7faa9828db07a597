"""The calls that tie an audit to its report."""
