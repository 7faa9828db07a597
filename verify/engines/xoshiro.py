"""The generator of both engines. Handing NumPy's to compiled code takes longer than a small walk."""

import numpy as np
from numba import njit


@njit(inline="always")
def advance(a: int, b: int, c: int, d: int) -> tuple[float, int, int, int, int]:
    """xoshiro256+ of Blackman and Vigna: a number in [0, 1), and the next state."""
    u = np.int64((a + d) >> np.uint64(11)) * 2.0**-53
    c, d = c ^ a, d ^ b
    return u, a ^ d, b ^ c, c ^ (b << np.uint64(17)), (d << np.uint64(45)) | (d >> np.uint64(19))  # type: ignore
