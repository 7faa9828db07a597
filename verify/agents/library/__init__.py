"""Published algorithms, one to a file. The file's name is the agent's, with a hyphen for an underscore."""
