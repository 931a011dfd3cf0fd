"""Escape between two equal modes, at τ = β/β_c − 1."""

import math

# The paper's fit to its Fig 16, made at σ = 0.1.
PAPER_A, PAPER_B, PAPER_SIGMA = 0.07, 11.2, 0.1


def depth(N: int, tau: float, sigma: float) -> float:
    """s = τ√N/σ, the one combination that sets how hard an escape is."""
    return tau * math.sqrt(N) / sigma


def paper_median(N: int, tau: float, sigma: float) -> float:
    """Eq 42 in steps, with its b rescaled by 0.1/σ. A local fit, good for s from 1.5 to 5.5."""
    exponent = PAPER_B * PAPER_SIGMA * depth(N, tau, sigma)
    return PAPER_A * N / tau * math.exp(min(exponent, 600))


def rough_median(N: int, tau: float, sigma: float) -> float:
    """An order of magnitude at any depth, for planning work: eq 42, levelled off below s = 1."""
    return paper_median(N, max(tau, sigma / math.sqrt(N)), sigma)
