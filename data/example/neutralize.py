"""Takes what is particular to the machine out of a recording: neutralize.py RUN.er

The system's libraries differ from machine to machine, so each becomes one function without a file.
"""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/support"))

import observations


def neutralize(folder: Path) -> None:
    blocks = observations.read(folder)
    strings = observations.strings_of(blocks)
    run = observations.rows_of(blocks, "run")[0]
    strings[run["host"]], strings[run["system"]] = b"demo", b"Linux"
    for binary in observations.rows_of(blocks, "binary"):
        if strings[binary["path"]].startswith((b"/lib", b"/usr/")):
            if binary["copy"] != 0:
                (folder / "archives" / strings[binary["copy"]].decode()).unlink(missing_ok=True)
            strings[binary["path"]] = strings[binary["path"]].rpartition(b"/")[2]
            strings[binary["copy"]] = strings[binary["build_id"]] = b""
            binary.update(copy=0, build_id=0, size=0, modified=0, traits=binary["traits"] | observations.NO_FILE)
    observations.write(folder, list(observations.with_strings(blocks, strings)))


neutralize(Path(sys.argv[1]))
