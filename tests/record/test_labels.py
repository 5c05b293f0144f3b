"""Pipes, sockets and forks go by names that mean something, and keep the kernel's too."""

import unittest

from harness import report, strata
from recording import record, total, workload


def by_label(view, path):
    return {row.get("label"): row for row in report(view, path)["rows"]}


class Labels(unittest.TestCase):
    def test_pipes_name_both_ends(self):
        path = record("sh", "-c", "seq 1000 | sort | cksum").path
        pipes = by_label("files", path)
        for label in "seq → sort", "sort → cksum":
            self.assertRegex(pipes[label]["name"], r"^pipe:\[\d+\]$")
            self.assertEqual(total(path, "iowritebytes", f"FILE == '{pipes[label]['name']}'"), 3893)
            self.assertIn(label, strata("report", "files", path).stdout)

    def test_sockets_name_their_addresses(self):
        done = record(workload("evasive.c"), "loopback")
        client, server = (f"127.0.0.1:{port}" for port in done.stdout.split())
        sockets = by_label("files", done.path)
        self.assertEqual((sockets[f"{client} → {server}"]["iowritebytes"], sockets[f"{server} → {client}"]["ioreadbytes"]), (5, 5))
        self.assertRegex(sockets[server]["name"], r"^socket:\[\d+\]$")

    def test_a_fork_has_its_title(self):
        found = report("processes", record(workload("evasive.c"), "title").path)["rows"]
        self.assertEqual([row["name"].split()[0] for row in found], ["evasive"] * 2)
        self.assertEqual(sum((row.get("label") or "").startswith("db: writer (") for row in found), 1)
