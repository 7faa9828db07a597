"""What an agent is, what it is told and shown, and how one is named."""
