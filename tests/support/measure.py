"""What the benchmarks share: a folder that keeps their inputs, and a command's time and memory."""

import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from harness import ROOT

INPUTS = Path(os.environ.get("STRATA_BENCH_DIR", ROOT / "build/bench"))


class Cost(NamedTuple):
    seconds: float
    mib: float
    output: str


def measure(*command, runs=1):
    """The quickest of some runs. GNU time reads the peak, because a child of Python starts with Python's."""
    INPUTS.mkdir(parents=True, exist_ok=True)
    peak, output = INPUTS / "peak", INPUTS / "output"
    costs = []
    for _ in range(runs):
        with output.open("w") as stream:
            start = time.perf_counter()
            subprocess.run(["time", "-f", "%M", "-o", peak, *command], stdout=stream, stderr=subprocess.DEVNULL, check=True)
            costs.append((time.perf_counter() - start, int(peak.read_text()) / 1024))
    return Cost(*min(costs), output.read_text(errors="replace"))
