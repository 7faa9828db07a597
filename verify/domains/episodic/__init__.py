"""Cases with a finite-horizon MDP, and perhaps a run of episodes on it."""
