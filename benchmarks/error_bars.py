"""Are the first paper's error bars honest? The scatter over seeds, as a multiple of the error."""

import numpy as np

from sgen_core.papers import collections, reproduce

from . import Row

BY_NAME = True
SEEDS = range(1, 17)
# With honest errors and this many seeds, one ratio in a thousand is higher. A ratio may be well
# below 1, where the error includes a spread over fit ranges that is the same at every seed.
HIGHEST = 1.6


def rows():
    first_paper = next(collection for collection in collections() if collection.name == "noisy")
    for figure in first_paper.figures:
        headlines = [reproduce(figure.id, seed, workers=1).headline for seed in SEEDS]
        values = np.array([headline.estimate.value for headline in headlines])
        error = np.sqrt(np.mean([headline.estimate.error**2 for headline in headlines]))
        if error:
            scatter = values.std(ddof=1)
            ours = f"{values.mean():.4g}, scatter {scatter:.2g}"
            work = f"{figure.id}: {headlines[0].name}"
            yield Row(work, ours, f"error bar, {error:.2g}", scatter / error, at_most=HIGHEST)
