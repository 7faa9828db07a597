"""Check the options in an agent's spec."""

from verify import InputError, Number

LARGEST = 1e30  # far past any use, and far from overflow


def at_least(least: int, **option: Number) -> Number:
    """The value of the one keyword, which must be a number from ``least`` up."""
    [(name, value)] = option.items()
    if isinstance(value, str | bool) or not least <= value <= LARGEST:
        raise InputError(f"{name} must be a number from {least} to {LARGEST:.0e}, not {value!r}")
    return value
