"""Sums up the test cases of some build folders, and says which were skipped and why."""

import json
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

counts = Counter()
skipped = set()
for log in (Path(folder) / "meson-logs/testlog.junit.xml" for folder in sys.argv[1:]):
    for case in ElementTree.parse(log).iter("testcase") if log.exists() else ():
        marks = {child.tag for child in case}
        outcome = "failed" if marks & {"failure", "error"} else "skipped" if "skipped" in marks else "passed"
        counts[outcome] += 1
        if outcome == "skipped":
            skipped.add(f"{case.get('name')}: {case.findtext('system-out', 'no reason given')}")
    # A program that crashes or times out reports no failed case of its own.
    for line in log.with_name("testlog.json").read_text().splitlines() if log.exists() else ():
        program = json.loads(line)
        counts["failed"] += program["result"] not in ("OK", "SKIP") and "not ok" not in program["stdout"]

for line in sorted(skipped):
    print(f"skipped: {line}")
print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
