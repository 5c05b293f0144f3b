"""An installation works away from the checkout, wherever it is put, and so does the Flatpak's wrapper."""

import functools
import json
import os
import re
import shutil
import subprocess
import unittest
from unittest import mock

from harness import BUILD, ROOT, scratch
from main_job import check_main_job

CONFIG = dict(re.findall(r'#define (\w+) "(.*)"', (BUILD / "config.h").read_text()))
APP_ID = CONFIG["STRATA_APP_ID"]
MANIFEST = json.loads((ROOT / f"flatpak/{APP_ID}.json").read_text())

# Stands in for the portal: it notes its options, and runs the rest without the caller's environment.
FLATPAK_SPAWN = """#!/bin/bash
while [[ $1 == --* ]]; do echo "$1" >>"$0.log"; shift; done
exec env -i PATH="$PATH" "$@"
"""


@functools.cache
def installed():
    """The prefix of a staged installation, which is not the prefix that was configured."""
    stage = scratch() / "a stage"
    subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", stage], check=True)
    return next(stage.glob("**/bin/strata")).parents[1]


class Installation(unittest.TestCase):
    def test_main_job(self):
        check_main_job(installed() / "bin/strata")

    def test_main_job_through_a_link(self):
        link = scratch() / "strata"
        link.symlink_to(installed() / "bin/strata")
        check_main_job(link)

    def test_the_command_line_needs_no_toolkit(self):
        libraries = subprocess.run(["ldd", installed() / "bin/strata"], capture_output=True, text=True).stdout
        self.assertIn("libglib", libraries)
        self.assertNotRegex(libraries, "libgtk|libadwaita")

    def test_shared_files(self):
        names = ["man/man1/strata.1", "bash-completion/completions/strata", "strata/example.er.tar.zst",
                 "locale/de/LC_MESSAGES/strata.mo"]
        self.assertEqual([name for name in names if not (installed() / "share" / name).is_file()], [])


@unittest.skipUnless((BUILD / "src/app/strata-gui").exists(), "the window is not built")
class Desktop(unittest.TestCase):
    def test_the_desktop_file_is_valid_and_translated(self):
        path = installed() / f"share/applications/{APP_ID}.desktop"
        done = subprocess.run(["desktop-file-validate", path], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.assertIn("GenericName[de]=Leistungsanalyse", path.read_text())
        self.assertTrue((installed() / f"share/icons/hicolor/scalable/apps/{APP_ID}.svg").is_file())

    def test_the_appstream_data_is_valid_and_translated(self):
        path = installed() / f"share/metainfo/{APP_ID}.metainfo.xml"
        done = subprocess.run(["appstreamcli", "validate", "--no-net", path], capture_output=True, text=True)
        # Strata has no home page, which newer versions of AppStream ask for.
        faults = [line for line in done.stdout.splitlines() if line[:2] in ("E:", "W:") and "homepage" not in line]
        self.assertEqual(faults, [])
        self.assertIn("Validation", done.stdout)
        self.assertIn('<summary xml:lang="de">', path.read_text())


class Flatpak(unittest.TestCase):
    def test_manifest(self):
        self.assertEqual((MANIFEST["id"], MANIFEST["command"]), (APP_ID, "strata"))
        self.assertIn("--talk-name=org.freedesktop.Flatpak", MANIFEST["finish-args"])
        for module in MANIFEST["modules"]:
            self.assertIn(module["buildsystem"], ["autotools", "cmake-ninja", "meson"])
        for module in MANIFEST["modules"][:-1]:
            for source in module["sources"]:
                self.assertRegex(source["url"], "^https://")
                self.assertTrue(re.fullmatch("[0-9a-f]{64}", source.get("sha256", "")) or source["tag"])

    def test_every_library_is_in_the_runtime_or_a_module(self):
        in_runtime = {"dl", "gio-unix-2.0", "gtk4", "gtksourceview-5", "json-glib-1.0", "libadwaita-1", "libarchive",
                      "libxml-2.0", "libzstd", "m", "pangocairo", "threads", "zlib"}
        module_of = {"libdw": "elfutils", "libelf": "elfutils", "iberty": "libiberty"}
        build_files = [ROOT / "meson.build", *ROOT.glob("src/**/meson.build")]
        needed = re.findall(r"(?:\bdependency|find_library)\('(.+?)'", "".join(path.read_text() for path in build_files))
        self.assertEqual({module_of.get(name, name) for name in set(needed) - in_runtime},
                         {module["name"] for module in MANIFEST["modules"][:-1]})

    def test_the_wrapper_records_on_the_host(self):
        folder = scratch()
        app = shutil.copytree(installed(), folder / "app")
        (app / "bin/strata").rename(app / "bin/strata-cli")
        shutil.copy(ROOT / "flatpak/strata.sh", app / "bin/strata")
        (folder / "info").write_text(f"[Instance]\napp-path={app}\nruntime-path=/usr\n")
        (folder / "flatpak-spawn").write_text(FLATPAK_SPAWN)
        (folder / "flatpak-spawn").chmod(0o755)
        with mock.patch.dict(os.environ, PATH=f"{folder}:{os.environ['PATH']}", STRATA_FLATPAK_INFO=str(folder / "info")):
            check_main_job(app / "bin/strata")
            subprocess.run([app / "bin/strata", "record", "--path-fd=7", "--help"], capture_output=True, check=True)
        options = (folder / "flatpak-spawn.log").read_text().splitlines()
        self.assertEqual(options.count("--host"), 2)
        self.assertIn("--forward-fd=7", options)
