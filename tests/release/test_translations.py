"""The list of files to translate, the template and the translations follow the sources."""

import subprocess
import unittest

from harness import ROOT


def files_with_messages(paths):
    """Those in which xgettext itself finds a message."""
    keywords = ["--keyword=_", "--keyword=N_", "--keyword=C_:1c,2", "--keyword=NC_:1c,2", "--keyword=g_dngettext:2,3"]
    command = ["xgettext", "--output=-", "--from-code=UTF-8", "--add-location=file", *keywords, *paths]
    template = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    return {name for line in template.splitlines() if line.startswith("#: ") for name in line.split()[1:]}


class Sources(unittest.TestCase):
    def test_potfiles_names_every_file_with_a_message(self):
        listed = set((ROOT / "po/POTFILES").read_text().split())
        sources = [path.relative_to(ROOT) for pattern in ("src/**/*.[ch]", "ui/**/*.ui") for path in ROOT.glob(pattern)]
        found = files_with_messages(sources)
        self.assertTrue(found)
        self.assertEqual(found - listed, set(), "run po/update")
        self.assertEqual([name for name in listed if not (ROOT / name).is_file()], [], "run po/update")

    def test_every_message_has_a_valid_translation(self):
        self.assertIn("de", (ROOT / "po/LINGUAS").read_text().split())
        done = subprocess.run([ROOT / "po/update", "--check"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"run po/update, and translate:\n{done.stdout}{done.stderr}")
