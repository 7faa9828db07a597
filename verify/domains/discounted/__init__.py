"""Cases made of a discounted MDP, its parameters and a run of an agent."""
