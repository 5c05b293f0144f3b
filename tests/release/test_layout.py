"""The sources keep the order that docs/architecture.md gives, and no files depend on each other in a circle."""

import collections
import graphlib
import json
import re
import subprocess
import unittest
from pathlib import Path

from harness import BUILD, ROOT

SRC = ROOT / "src"
SOURCES = {path.relative_to(SRC): path.read_text() for path in sorted(SRC.rglob("*.[ch]"))}
INCLUDES = {
    path: [Path(name) for name in re.findall(r'^#include "(.+/.+)"', text, re.M)] for path, text in SOURCES.items()
}
FOLDER_TABLE = (ROOT / "docs/architecture.md").read_text().split("| Folder | Job |")[1].split("\n\n")[0]
FOLDERS = [Path(name) for name in re.findall(r"^\| `([^`]+)` \|", FOLDER_TABLE, re.M)]


def rank(path):
    """The place in the table of the innermost listed folder that holds a file."""
    return FOLDERS.index(next(folder for folder in path.parents if folder in FOLDERS))


def module(path):
    """A source, its header and its private header are one."""
    return str(path.with_suffix("")).removesuffix("-private")


def find_cycle(uses):
    try:
        graphlib.TopologicalSorter({name: used - {name} for name, used in uses.items()}).prepare()
    except graphlib.CycleError as error:
        return " uses ".join(reversed(error.args[1]))
    return None


def linked_uses():
    """For each source, those whose functions or data its object file refers to."""
    homes, wanted = {}, {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = (BUILD / entry["file"]).resolve()
        if not entry["output"].startswith("src/") or SRC not in source.parents:
            continue
        name = module(source.relative_to(SRC))
        symbols = subprocess.run(["nm", "-gP", BUILD / entry["output"]], capture_output=True, text=True, check=True)
        kinds = dict(line.split()[:2] for line in symbols.stdout.splitlines())
        wanted[name] = {symbol for symbol, kind in kinds.items() if kind == "U"}
        # The preloaded library also defines functions of the C library, which are not what the others call.
        homes |= {symbol: name for symbol, kind in kinds.items() if kind != "U" and "_" in symbol.strip("_")
                  and ("preload" not in name or symbol.startswith("strata_"))}
    return {name: {homes[symbol] for symbol in symbols if symbol in homes} for name, symbols in wanted.items()}


class Layout(unittest.TestCase):
    def test_the_table_names_the_folders_that_there_are(self):
        self.assertEqual([str(folder) for folder in FOLDERS if not (SRC / folder).is_dir()], [])
        # The window's own folders are not ordered among themselves.
        self.assertEqual({str(path.parent) for path in SOURCES if path.parts[0] != "app"} - set(map(str, FOLDERS)), set())

    def test_a_folder_includes_only_those_above_it(self):
        upward = [f"{path} includes {used}" for path in SOURCES for used in INCLUDES[path] if rank(used) > rank(path)]
        self.assertEqual(upward, [])

    def test_no_reader_includes_another_format(self):
        def format_of(path):
            return path.parts[1] if path.parts[0] == "readers" and len(path.parts) > 2 else None

        crossing = [
            f"{path} includes {used}"
            for path in SOURCES
            for used in INCLUDES[path]
            if format_of(used) not in (None, "common", format_of(path)) and path.parent != Path("readers")
        ]
        self.assertEqual(crossing, [])

    def test_no_files_include_each_other_in_a_circle(self):
        uses = collections.defaultdict(set)
        for path, included in INCLUDES.items():
            uses[module(path)] |= set(map(module, included))
        self.assertIsNone(find_cycle(uses))

    def test_no_files_call_each_other_in_a_circle(self):
        """A header that several sources share would hide such a circle from the test of includes."""
        uses = linked_uses()
        self.assertIn("profile/profile", uses["readers/load"])
        self.assertIsNone(find_cycle(uses))

    def test_a_public_type_name_means_one_thing(self):
        homes = collections.defaultdict(list)
        for path, text in SOURCES.items():
            patterns = r"^\} (Strata\w+);", r"^typedef .*\(\*(Strata\w+)\)", r"^struct _(Strata\w+)$"
            for pattern in patterns if path.suffix == ".h" else ():
                for name in re.findall(pattern, text, re.M):
                    homes[name].append(str(path))
        self.assertIn("StrataProfile", homes)
        self.assertEqual({name: paths for name, paths in homes.items() if len(paths) > 1}, {})

    def test_every_source_among_the_views_defines_one(self):
        views = [path for path in SOURCES if path.parent == Path("analysis/views") and path.suffix == ".c"]
        self.assertGreater(len(views), 20)
        self.assertEqual([str(path) for path in views if not re.search(r"^const StrataView ", SOURCES[path], re.M)], [])

    def test_only_the_window_includes_gtk(self):
        users = {path.parts[0] for path, text in SOURCES.items() if re.search(r"#include <(gtk/|adwaita)", text)}
        self.assertEqual(users, {"app"})
