"""Running an agent on a problem. ``traced`` and ``stepwise`` are the two ways to do that."""
