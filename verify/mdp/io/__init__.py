"""The ways in which an MDP is read and stored."""
