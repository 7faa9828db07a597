import signal

from verify.cli.first_use import compile_ahead

# A job that a shell starts in the background ignores Ctrl-C, and so would the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """Compile before the workers start, so that no test depends on being the one to hear about it."""
    if not hasattr(config, "workerinput"):
        compile_ahead()
