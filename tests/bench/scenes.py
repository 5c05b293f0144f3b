"""Times the timeline's scenes with 1,000 lanes. The argument is the path of strata in a build folder."""

import subprocess
import sys
from pathlib import Path

build = Path(sys.argv[1]).resolve().parents[2]
subprocess.run([build / "tests/chart/bench-scenes"], check=True)
