import resource
from time import perf_counter


def timed(function, repeats=1):
    """The shortest time, and the last result."""
    times = []
    for _ in range(repeats):
        began = perf_counter()
        result = function()
        times.append(perf_counter() - began)
    return min(times), result


def show(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def seconds(time):
    return f"{time:.3g} s" if time >= 1 else f"{1000 * time:.3g} ms"


def peak_megabytes():
    """On Linux."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
