"""Preferences that a release stored are still read whole."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import BUILD, scratch

FIXTURE = Path(__file__).with_name("settings-version-1.ini")


@unittest.skipUnless((BUILD / "data/gschemas.compiled").exists(), "the window is not built")
class Stored(unittest.TestCase):
    def test_version_1(self):
        config = scratch()
        (config / "glib-2.0/settings").mkdir(parents=True)
        shutil.copy(FIXTURE, config / "glib-2.0/settings/keyfile")
        section, *stored = FIXTURE.read_text().splitlines()
        command = ["gsettings", "--schemadir", BUILD / "data", "list-recursively", section.strip("[]").replace("/", ".")]
        environment = os.environ | {"GSETTINGS_BACKEND": "keyfile", "XDG_CONFIG_HOME": str(config)}
        listed = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
        self.assertLessEqual({"version=uint32 1", *stored}, {"=".join(line.split(" ", 2)[1:]) for line in listed.splitlines()})
