"""Regenerates docs/images/window.png from the example: /usr/bin/python3 tests/ui/screenshots.py

It needs ImageMagick, which the tests do not.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from driver import Window  # noqa: E402
from harness import ROOT  # noqa: E402

window = Window("--example", "--view", "timeline", size=(1440, 980))
window.settle()
window.drag("Timeline of states and events", (0.3, 0.5), (0.45, 0.5))
window.park_pointer()
window.settle()
(ROOT / "docs/images").mkdir(exist_ok=True)
window.screenshot(ROOT / "docs/images/window.png")
window.close()
