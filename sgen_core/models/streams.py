"""Independent random streams, each fixed by the seed, its purpose and a trial's number."""

from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    """Append only: renumbering would change what every stored link means."""

    DISORDER = 0
    START = 1
    NOISE = 2
    SAMPLING = 3
    KICK = 4


def random_stream(seed: int, stream: Stream, *index: int) -> np.random.Generator:
    sequence = np.random.SeedSequence(seed, spawn_key=(int(stream), *index))
    return np.random.Generator(np.random.PCG64(sequence))
