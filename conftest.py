"""Settings shared by the tests and by the kernels in which nbval runs the lectures."""

import _thread
import os
import re
import signal
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import matplotlib
import pytest

from tools.lectures import NOTEBOOKS, PAIRS

os.environ["TQDM_DISABLE"] = "1"
os.environ["PYTHONSTARTUP"] = str(Path(__file__).parent / "tools" / "overlaps.py")
matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def close_figures() -> Iterator[None]:
    yield
    import matplotlib.pyplot as plt

    plt.close("all")


@pytest.fixture
def interrupt_after() -> Iterator[Callable[[float], None]]:
    """Presses Ctrl-C in so many seconds. A script's background job starts with SIGINT ignored."""
    timers = []

    def start(seconds: float) -> None:
        timer = threading.Timer(seconds, _thread.interrupt_main)
        timers.append(timer)
        timer.start()

    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield start
    for timer in timers:
        timer.cancel()
    signal.signal(signal.SIGINT, inherited)


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """A reader's own notebooks and copies are not tests."""
    is_ours = collection_path.stem in PAIRS and collection_path.parent == NOTEBOOKS
    if collection_path.suffix == ".ipynb" and not is_ours:
        return True
    return None  # False would overrule pytest's own reasons to ignore a path


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """The slowest files start first, so that no worker is left to finish one alone."""
    items.sort(key=lambda item: item.path.stem not in ("test_validation", "test_plain_python"))


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """Say what to do about a notebook that failed."""
    failed = " ".join(report.nodeid for report in terminalreporter.stats.get("failed", []))
    short_names = [re.match(r"\d+|lab_.", name)[0] for name in PAIRS if name in failed]
    if short_names:
        numbers = " ".join(short_names)
        terminalreporter.write_line(
            f"\nNotebook {numbers} disagrees with its stored outputs, its twin or its prose.\n"
            "That is to be expected if you have changed it, or changed cartlib.\n"
            f"  To accept your changes:  python3 course.py refresh {numbers}\n"
            "  To restore it, keeping yours in my_work:  python3 course.py update"
        )
