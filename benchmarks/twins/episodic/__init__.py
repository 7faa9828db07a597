"""The twins of the episodic domain, which were written without sight of the search."""
