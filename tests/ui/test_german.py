"""The German translation, in the window and on the command line."""

import functools
import gettext
import json
import os
import re
import subprocess

from driver import WindowTest, texts
from harness import BUILD, EXAMPLE, report, scratch, strata


@functools.cache
def german():
    """The environment of a German user, with a locale made for the test."""
    folder = scratch()
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8", "LANGUAGE": "de"}


def english_only():
    """The messages that no German text equals."""
    catalog = gettext.translation("strata", BUILD / "po", ["de"])._catalog
    return {message for message in catalog if isinstance(message, str)} - set(catalog.values())


class German(WindowTest):
    def test_the_welcome_page(self):
        window = self.open(env=german())
        window.find("Sehen, wo die Zeit bleibt", "label")
        self.assertEqual(set(window.labels()) & english_only(), set())

    def test_the_summary_and_a_table(self):
        window = self.open(EXAMPLE, env=german())
        window.find("Wo die Thread-Zeit blieb", "label")
        window.wait(lambda: any(re.search(r"\d,\d+ s", label) for label in window.labels()), "a decimal comma")
        self.assertEqual(set(window.labels()) & english_only(), set())

        window.click(window.find("E/A", "list item", within=window.find("Seiten")))
        window.wait(lambda: "E/A-Zeit" in texts(window.find(role=window.TABLE)[0]), "German headers")
        self.assertEqual(set(window.labels() + texts(window.find(role=window.TABLE))) & english_only(), set())

    def test_plurals(self):
        environment = {**os.environ, **german()}
        for threads, words in ("1", "umfasst 1 Thread."), ("1,2", "umfasst 2 Threads."):
            done = strata("report", "statistics", EXAMPLE, "--filter", "EXPID == 1", "--threads", threads, env=environment)
            self.assertIn(words, done.stdout + done.stderr)

    def test_json_keeps_its_keys_and_numbers(self):
        done = strata("report", "files", EXAMPLE, "--format", "json", env={**os.environ, **german()})
        translated = json.loads(done.stdout)
        self.assertIn("E/A-Zeit", [column["title"] for column in translated["columns"]])
        self.assertEqual(translated["total"], report("files", EXAMPLE)["total"])
