"""What the discounted and the episodic domain share: cases with an MDP, and the changes made to them."""
