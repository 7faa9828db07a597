"""The exceptions that mean bad input."""


class InputError(ValueError):
    """Bad input. The message names the cause; the command line prints it and exits with 2."""


class AgentError(InputError):
    """An agent is at fault, and not the case that it was given. The arguments are its name and its deed."""

    def __str__(self) -> str:
        return "the agent {} {}".format(*self.args)
