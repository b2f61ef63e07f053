"""Round numbers for the ends of a colour scale."""

import numpy as np

FINE = 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1


def power_above(size: float, least: float) -> float:
    return float(10 ** np.ceil(np.log10(max(size, least))))


def round_range(
    values: np.ndarray, steps: tuple[float, ...] = (0.2, 0.5, 1)
) -> tuple[float, float]:
    """A range that holds 0 and the values, and that changes seldom."""
    finite = values[np.isfinite(values)]
    ends = []
    for size in (-finite.min(initial=0), finite.max(initial=0)):
        power = power_above(size, 1e-300)
        ends.append(min(power * f for f in steps if power * f >= size * 0.999) * (size > 0))
    return (-ends[0], ends[1]) if any(ends) else (0, 1)
