"""Real recordings from other machines, beside perf's own totals."""

import collections
import csv
import re
import subprocess
import unittest

from harness import CORPUS, needs_corpus, report, scratch

# perf makes up this suffix for a file that does not name its events.
MADE_UP = re.compile(":u?HG?$")


@needs_corpus
class Corpus(unittest.TestCase):
    def test_totals_by_event_thread_name_and_object_equal_perfs(self):
        tables = sorted(CORPUS.glob("perf/*.expected.tsv"))
        self.assertTrue(tables)
        for table in tables:
            with self.subTest(table.name), table.open() as stream:
                path = scratch() / "perf.data"
                subprocess.run(["zstd", "-qd", str(table).replace(".expected.tsv", ".data.zst"), "-o", path], check=True)
                expected = {(row["kind"], MADE_UP.sub("", row["event"]), row["name"]): int(row["period"]) for row in csv.DictReader(stream, delimiter="\t")}
                found = collections.Counter()
                for kind, view, prefix in ("dso", "objects", "e."), ("comm", "threads", ""):
                    result = report(view, path, "--archive-only")
                    for event in {event for _, event, _ in expected}:
                        found["total", event, "-"] = result["total"][prefix + event]
                        for row in result["rows"]:
                            name = re.sub(r" \(-?\d+\)$", "", row["name"]).replace("<Unknown>", "[unknown]")
                            found[kind, event, name] += row[prefix + event]
                self.assertEqual(dict(+found), expected)
