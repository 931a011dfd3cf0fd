"""One net in training, and the short spells of work that it is given."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from ..arrays import Floats
from ..models.streams import Stream, random_stream
from .descent import descend
from .judging import Loop, judged
from .losses import LARGEST_NUDGE, OneStep, tracked
from .net import Net
from .samples import Samples, windows
from .tracking import NOISELESS

MOST_INPUTS = 10  # a longer window is heard through this many of its principal components
FADING = 0.1  # how much its oldest sample counts in them


@dataclass(frozen=True)
class Pupil:
    basis: Floats
    net: Net  # on the basis
    damping: float = 1.0
    nudge: float = LARGEST_NUDGE

    @staticmethod
    def new(samples: Samples, window: int) -> "Pupil":
        fade = FADING ** (np.arange(window) / window)
        faded = windows(samples.taught, window) * fade
        components = np.linalg.eigh(faded.T @ faded)[1][:, ::-1][:, :MOST_INPUTS]
        basis = np.linalg.qr(fade[:, None] * components)[0]
        return Pupil(basis, Net.empty(basis.shape[1]))


@dataclass(frozen=True)
class Spell:
    """A pupil after some work, and the judgement of its loop."""

    pupil: Pupil
    loop: Loop
    miss: float  # the median one, a step ahead on held-out samples


def one_step_spell(
    samples: Samples, pupil: Pupil | int, hidden: int, calm: float, iterations: int, seed: int
) -> Spell:
    """`pupil` may be a new one's window. It first grows to this many hidden units."""
    with threadpool_limits(1):  # a threaded BLAS adds in an order that depends on the machine
        pupil = Pupil.new(samples, pupil) if isinstance(pupil, int) else pupil
        basis = pupil.basis
        stream = partial(random_stream, seed, Stream.DISORDER, len(basis))
        if hidden > pupil.net.hidden:
            net = pupil.net.grown(
                hidden, windows(samples.taught, len(basis)) @ basis, stream(hidden)
            )
            pupil = replace(pupil, net=net)
        loss = OneStep(samples.taught, basis, calm, pupil.nudge, stream(0))
        pupil = Pupil(basis, *descend(loss, pupil.net, pupil.damping, iterations), loss.nudge)
        return _spell(samples, pupil, (NOISELESS, 1.0))


def tracking_spell(
    samples: Samples, pupil: Pupil, doubt: float, firmness: float, iterations: int
) -> Spell:
    with threadpool_limits(1):
        loss = partial(tracked, samples.taught, pupil.basis, doubt, firmness)
        net, damping = descend(loss, pupil.net, pupil.damping, iterations)
        return _spell(samples, replace(pupil, net=net, damping=damping), (doubt, doubt / 10))


def _spell(samples: Samples, pupil: Pupil, doubts: tuple[float, ...]) -> Spell:
    net = pupil.net.through(pupil.basis)
    held = samples.x[samples.split - net.window :]
    predicted = net.continued(windows(held[:-1], net.window), 1)[:, 0]
    miss = float(np.median(abs(predicted - held[net.window :])))
    return Spell(pupil, judged(samples, net, doubts), miss)
