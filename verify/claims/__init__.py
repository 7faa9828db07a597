"""What a user writes against: a claim, its paper and its case. Nothing here knows what an MDP is."""
