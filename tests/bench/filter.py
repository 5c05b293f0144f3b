#!/usr/bin/env python3
"""Times a new filter over 10 million events that are already loaded: filter.py STRATA

gprofng reads its experiment again for every command, so it has no such figure.
"""

import subprocess
import sys
from pathlib import Path

build = Path(sys.argv[1]).resolve().parents[2]
print("A new filter over 10 million events (target: 100 ms)", flush=True)
subprocess.run([build / "tests/filter/bench-filter"], check=True)
