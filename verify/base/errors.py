"""The one exception that means bad input."""


class InputError(ValueError):
    """Bad input. The message names the cause; the command line prints it and exits with 2."""
