"""The twins that the search must not be tuned on, with one file for each kind of slip."""
