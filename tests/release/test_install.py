"""An installation works away from the checkout, wherever it is put, and so does the Flatpak's wrapper."""

import os
import re
import shutil
import subprocess
import unittest
from unittest import mock
from xml.etree import ElementTree

from harness import BUILD, ROOT, scratch
from installation import APP_ID, CONFIG, MANIFEST, install_as_flatpak, installed
from main_job import check_main_job

needs_window = unittest.skipUnless((BUILD / "src/app/strata-gui").exists(), "the window is not built")

PERF, VIEW, FOLDED = "application/x-perf-data", "application/x-strata-view", "text/x-folded-stacks"
PERF_START = b"PERFILE2\x68" + bytes(95)
SAVED_VIEW = (ROOT / "tests/ui/version-2.strata-view").read_bytes()
KNOWN_BY_NAME = [
    ("perf.data", PERF_START, PERF),
    ("perf.data.old", PERF_START, PERF),
    ("run.perf.data", PERF_START, PERF),
    ("run.strata-view", SAVED_VIEW, VIEW),
    ("run.folded", b"main;walk 3\n", FOLDED),
    ("run.collapsed", b"main;walk 3\n", FOLDED),
    ("other.data", b"1 2 3\n", "text/plain"),
]
KNOWN_BY_CONTENTS = [("run.data", PERF_START, PERF), ("view", SAVED_VIEW, VIEW)]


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


@needs_window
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

    def test_the_appstream_data_has_this_release_and_the_types(self):
        data = ElementTree.parse(installed() / f"share/metainfo/{APP_ID}.metainfo.xml")
        self.assertEqual(data.find("releases/release").get("version"), CONFIG["STRATA_VERSION"])
        self.assertEqual([each.text for each in data.findall("provides/mediatype")], [PERF, VIEW, FOLDED])


@needs_window
class FileTypes(unittest.TestCase):
    def setUp(self):
        self.home = scratch()
        self.types = self.home / f"mime/packages/{APP_ID}.xml"
        for name in "mime", "applications":
            shutil.copytree(installed() / "share" / name, self.home / name)
        # GIO ignores an application whose program it cannot find.
        self.environment = {**os.environ, "PATH": f"{installed()}/bin:{os.environ['PATH']}", "GIO_USE_VFS": "local"}
        self.environment |= {f"XDG_{kind}": str(self.home) for kind in ("DATA_HOME", "CONFIG_HOME", "CONFIG_DIRS")}

    def output(self, *command):
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def check_types(self, files):
        self.output("update-mime-database", self.home / "mime")
        for name, contents, kind in files:
            (self.home / name).write_bytes(contents)
            self.assertIn(f"standard::content-type: {kind}\n", self.output("gio", "info", self.home / name))

    def test_files_are_known_by_name_or_contents(self):
        self.check_types(KNOWN_BY_NAME + KNOWN_BY_CONTENTS)

    def test_names_are_enough_once_flatpak_has_exported_the_types(self):
        """Flatpak removes the magic, and gives each name a weight of 5."""
        without_magic = re.sub("<magic.*?</magic>", "", self.types.read_text(), flags=re.S)
        self.types.write_text(without_magic.replace("<glob ", '<glob weight="5" '))
        self.check_types(KNOWN_BY_NAME)

    def test_strata_is_the_application_for_them(self):
        self.output("update-mime-database", self.home / "mime")
        self.output("update-desktop-database", self.home / "applications")
        for kind in PERF, VIEW, FOLDED:
            self.assertEqual(self.output("gio", "mime", kind).splitlines()[0].split()[-1], f"{APP_ID}.desktop")


class Flatpak(unittest.TestCase):
    def test_manifest(self):
        self.assertEqual((MANIFEST["id"], MANIFEST["command"]), (APP_ID, "strata"))
        self.assertIn("--talk-name=org.freedesktop.Flatpak", MANIFEST["finish-args"])
        for module in MANIFEST["modules"]:
            self.assertIn(module["buildsystem"], ["autotools", "cmake-ninja", "meson"])

    def test_every_download_is_pinned_by_its_checksum(self):
        sources = [source for module in MANIFEST["modules"] for source in module["sources"]]
        self.assertEqual((sources[-1]["type"], sources[-1]["path"]), ("dir", ".."))
        for source in sources[:-1]:
            self.assertEqual(source["type"], "archive")
            self.assertRegex(source["url"], "^https://")
            self.assertRegex(source["sha256"], "^[0-9a-f]{64}$")

    def test_every_library_is_in_the_runtime_or_a_module(self):
        in_runtime = {"dl", "gio-unix-2.0", "gtk4", "gtksourceview-5", "json-glib-1.0", "libadwaita-1", "libarchive",
                      "libxml-2.0", "libzstd", "m", "pangocairo", "threads", "zlib"}
        module_of = {"libdw": "elfutils", "libelf": "elfutils", "iberty": "libiberty"}
        build_files = [ROOT / "meson.build", *ROOT.glob("src/**/meson.build")]
        needed = re.findall(r"(?:\bdependency|find_library)\('(.+?)'", "".join(path.read_text() for path in build_files))
        self.assertEqual({module_of.get(name, name) for name in set(needed) - in_runtime},
                         {module["name"] for module in MANIFEST["modules"][:-1]})

    @needs_window
    def test_the_wrapper_records_on_the_host(self):
        program, variables, log = install_as_flatpak()
        with mock.patch.dict(os.environ, variables):
            check_main_job(program)
            script = '"$0" record -q -o run.er --path-fd=7 -- true 7>path && cat path'
            path = subprocess.run(["sh", "-c", script, program], cwd=scratch(), stdout=subprocess.PIPE, check=True).stdout
        self.assertEqual(path, b"run.er")
        self.assertEqual(log.read_text().splitlines().count("--host"), 2)
