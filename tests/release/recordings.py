"""The recordings of docs/tutorials.md."""

import shutil
from pathlib import Path

from harness import compile_workload, strata

ROWS = 1500


def record_import(folder, name, in_one_transaction=False):
    inserts = [f"INSERT INTO items VALUES ({row}, 'item {row}');" for row in range(ROWS)]
    body = ["BEGIN;", *inserts, "COMMIT;"] if in_one_transaction else inserts
    (folder / "import.sql").write_text("\n".join(["CREATE TABLE items (id, name);", *body, ""]))
    (folder / "shop.db").unlink(missing_ok=True)
    strata("record", "-o", name, "--", "sqlite3", "shop.db", ".read import.sql", cwd=folder)
    return folder / name


def record_workers(folder):
    compile_workload(shutil.copy(Path(__file__).with_name("workers.c"), folder), folder, "-fno-optimize-sibling-calls")
    strata("record", "-o", "workers.er", "--", "./workers", cwd=folder)
    return folder / "workers.er"
