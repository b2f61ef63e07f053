"""Round numbers for the ends of a colour scale."""

import numpy as np


def power_above(size: float, least: float) -> float:
    return float(10 ** np.ceil(np.log10(max(size, least))))


def round_range(values: np.ndarray) -> tuple[float, float]:
    """A range that holds 0 and the values, and that changes seldom."""
    finite = values[np.isfinite(values)]
    ends = []
    for size in (-finite.min(initial=0), finite.max(initial=0)):
        power = power_above(size, 1e-300)
        ends.append(min(power * f for f in (0.2, 0.5, 1) if power * f >= size * 0.999) * (size > 0))
    return (-ends[0], ends[1]) if any(ends) else (0, 1)
