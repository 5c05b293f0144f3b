"""The jobs of docs/tutorials.md, step by step. docs/images/take-tutorials runs them for its pictures."""

import functools
import os
import re
import shutil
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import observations
from driver import WindowTest
from harness import compile_workload, strata

ROWS = 1500
WORKERS = Path(__file__).with_name("workers.c")
ON_DISK = tempfile.TemporaryDirectory(prefix="strata-test-", dir="/var/tmp")  # a sync costs nothing on a tmpfs
FOLDER = Path(os.environ.get("STRATA_TUTORIAL_FOLDER") or ON_DISK.name).resolve()
PICTURES = os.environ.get("STRATA_TUTORIAL_PICTURES")


def record(name, *command):
    strata("record", "-o", name, "--env", "PATH=/usr/bin:/bin", "--", *command, cwd=FOLDER)
    if PICTURES:
        blocks = observations.read(FOLDER / name)
        strings = observations.strings_of(blocks) | {observations.rows_of(blocks, "run")[0]["host"]: b"demo"}
        observations.write(FOLDER / name, list(observations.with_strings(blocks, strings)))
    return FOLDER / name


@functools.cache
def record_import(name, first="", last=""):
    inserts = [f"INSERT INTO items VALUES ({row}, 'item {row}');" for row in range(ROWS)]
    (FOLDER / "import.sql").write_text("\n".join(["CREATE TABLE items (id, name);", first, *inserts, last, ""]))
    (FOLDER / "shop.db").unlink(missing_ok=True)
    return record(name, "sqlite3", "-init", "/dev/null", "shop.db", ".read import.sql")


def picture(window, name):
    if PICTURES:
        window.settle()
        window.point("Page", (0.99, 0.97))
        window.screenshot(f"{PICTURES}/tutorial-{name}.png")


def find_label(window, pattern):
    def matches():
        return [node for node in window.find_all(role="label") if re.match(pattern, node.name)]

    window.settle()
    return window.wait(matches, pattern)[0]


class Tutorials(WindowTest):
    def test_why_is_the_import_slow(self):
        transactions = ROWS + 1  # one more makes the table
        window = self.open(record_import("before.er"))
        finding = find_label(window, f"{4 * transactions} syncs to disk")
        picture(window, "import-summary")

        window.click(finding)
        window.expect(window.chips, ["Syncs"])
        syncs = {f"{FOLDER}/shop.db-journal": 2, f"{FOLDER}/shop.db": 1, str(FOLDER): 1, "Total": 4}
        window.expect(
            lambda: {row["Name"]: row["Fsyncs"] for row in window.rows()},
            {name: str(count * transactions) for name, count in syncs.items()},
        )
        picture(window, "import-files")

    def test_why_do_the_workers_not_scale(self):
        compile_workload(shutil.copy(WORKERS, FOLDER), FOLDER, "-fno-optimize-sibling-calls")
        line = 1 + WORKERS.read_text().splitlines().index("  pthread_mutex_lock (&ledger_lock);")
        window = self.open(record("workers.er", "./workers"))
        finding = find_label(window, rf"\d threads waited .*“ledger_lock” .* update_ledger \(workers.c:{line}\)")
        hot_path = find_label(window, "“update_ledger” itself takes").name
        self.assertAlmostEqual(int(re.search(r"(\d+)%", hot_path)[1]), 80, delta=15)
        picture(window, "workers-summary")

        window.click(finding)
        window.expect(window.chips, ["Waits for ledger_lock"])
        window.expect(window.page_title, "Lock Holders")
        window.expect(lambda: window.rows(2)[1]["Waiters In"], f"update_ledger (workers.c:{line})")
        self.assertRegex(window.names()[0], r"^update_ledger \(workers.c:\d+\)")
        picture(window, "workers-holders")

        window.click(window.lines()[1][0], count=2)
        window.wait(lambda: any("workers.c" in label for label in window.labels(window.find("Page"))), "the source")
        self.assertEqual(window.page_title(), "Source")

    def test_why_does_the_build_take_this_long(self):
        shutil.copy(Path(__file__).with_name("shop.mk"), FOLDER)
        window = self.open(record("build.er", "make", "-j4", "-f", "shop.mk"))
        finding = find_label(window, r"The run waited .* chain of \d jobs: .*awk .*→ cc1 table.c")
        picture(window, "build-summary")

        window.click(finding)
        window.expect(window.chips, ["Critical Path"])
        window.expect(window.page_title, "Critical Path")
        window.go("Threads")
        window.expect(lambda: sorted(re.sub(r".?awk", "awk", name.split()[0]) for name in window.names(3)[:2]), ["awk", "cc1"])
        picture(window, "build-threads")

    def test_did_the_change_help(self):
        before = record_import("before.er")
        window = self.open(record_import("after.er", "BEGIN;", "COMMIT;"))
        window.settle()
        window.key("F10")
        window.pick("Compare With…")
        window.choose_path(before)
        elapsed = find_label(window, "Elapsed time: .* → .* \\(−").name
        find_label(window, "Gone")
        picture(window, "change-summary")

        window.go("Files")
        chart = window.export("Save as SVG Drawing…", "change.svg")
        words = " ".join(ElementTree.parse(chart).getroot().itertext())
        for expected in elapsed, "before.er", "shop.db-journal", "Baseline":
            self.assertIn(expected, words)
        if PICTURES:
            shutil.copy(chart, f"{PICTURES}/tutorial-change.svg")
