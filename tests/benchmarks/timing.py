"""One way to time any work."""

import time


def best_time(work):
    """The least time of 3 to 200 runs, in about two seconds after the first; and the result."""
    start, result = time.perf_counter(), work()
    times = [time.perf_counter() - start]
    if times[0] > 8:
        return times[0], result
    while len(times) < 3 or (sum(times[1:]) < 2 and len(times) <= 200):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times), result


def milliseconds(seconds):
    return f"{seconds * 1e3:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.01 else 2}f}"
