"""The twins that the search may be tuned on, with one file for each kind of slip."""
