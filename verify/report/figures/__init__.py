"""The figures of a report, and the look that all figures share."""
