"""Records, reports and charts with an installed strata: main_job.py PROGRAM."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def check_main_job(program):
    with tempfile.TemporaryDirectory(prefix="strata-test-") as folder:

        def run(*arguments):
            environment = {name: value for name, value in os.environ.items() if not name.startswith("STRATA_BUILD")}
            return subprocess.run([program, *arguments], cwd=folder, env=environment, stdout=subprocess.PIPE, check=True)

        run("record", "-q", "-o", "run.er", "--", "dd", "if=/dev/zero", "of=data.bin", "bs=512", "count=40", "status=none")
        rows = json.loads(run("report", "files", "run.er", "--format", "json").stdout)["rows"]
        written = [(row["iowritecnt"], row["iowritebytes"]) for row in rows if row["name"].endswith("data.bin")]
        assert written == [(40, 40 * 512)], rows
        for name, signature in ("run.png", b"\x89PNG"), ("run.svg", b"<svg"):
            run("chart", "timeline", "run.er", "-o", name)
            assert signature in (Path(folder) / name).read_bytes()[:200], name


if __name__ == "__main__":
    check_main_job(Path(sys.argv[1]).absolute())
    print(f"{sys.argv[1]} records, reports and charts.")
