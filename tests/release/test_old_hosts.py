"""The preloaded libraries load under an old glibc, whichever they were built with. The Flatpak depends on that."""

import functools
import re
import shlex
import subprocess
import unittest

from harness import BUILD, scratch

OLDEST_GLIBC = (2, 17)
LIBRARIES = sorted((BUILD / "src/record/preload").glob("*.so"))
# Tags of the dynamic section, which older loaders pass over in silence.
NEW_TAGS = {0x24: "DT_RELR", 0x70000000: "DT_X86_64_PLT"}


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def release_of(version):
    """A version such as GLIBC_ABI_DT_RELR has no number, and is newer than any that matters here."""
    match = re.fullmatch(r"GLIBC_([\d.]+)", version)
    return tuple(map(int, match[1].split("."))) if match else (99,)


@functools.cache
def old_symbols():
    """Those that the oldest glibc had, by the versions that this machine's glibc keeps of them."""
    names = ["libc.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2"]
    table = output("nm", "-D", "--defined-only", *(output("gcc", f"-print-file-name={name}").strip() for name in names))
    return {name for name, version in re.findall(r" (\w+)@+(\S+)$", table, re.M) if release_of(version) <= OLDEST_GLIBC}


def too_new(library):
    """A symbol without a version counts too: new headers turn strtol() into __isoc23_strtol(), for example."""
    versions = re.findall(r"Name: (\S+) +Flags", output("readelf", "--version-info", library))
    symbols = re.findall(r" U (\w+)", output("nm", "-D", library))
    dynamic = output("readelf", "--dynamic", library)
    tags = [int(tag, 16) for tag in re.findall(r"^ (0x\w+)", dynamic, re.M)]
    return (
        {version for version in versions if release_of(version) > OLDEST_GLIBC}
        | set(symbols) - old_symbols()
        | {NEW_TAGS[tag] for tag in tags if tag in NEW_TAGS}
        | set(re.findall(r"Shared library: \[(.*)\]", dynamic)) - {"libc.so.6", "libdl.so.2", "libpthread.so.0"}
    )


@unittest.skipUnless(LIBRARIES, "this architecture has no preloaded library")
class OldHosts(unittest.TestCase):
    def test_nothing_is_newer_than_the_oldest_glibc(self):
        self.assertEqual({library.name: too_new(library) for library in LIBRARIES},
                         {"libstrata-record.so": set(), "libstrata-record-heap.so": set()})

    def test_the_link_flags_of_a_distribution_change_nothing(self):
        target = str(LIBRARIES[0].relative_to(BUILD))
        words = shlex.split(output("ninja", "-C", BUILD, "-t", "commands", "-s", target))
        again = scratch() / "again.so"
        place = words.index("-o")
        words[place : place + 2] = ["-o", again, "-Wl,-z,pack-relative-relocs,-z,mark-plt"]
        subprocess.run(words, cwd=BUILD, capture_output=True, check=True)
        self.assertEqual(too_new(again), set())

    def test_what_is_newer_is_noticed(self):
        source = scratch() / "new.c"
        source.write_text("int gettid (void); static int id; int *where = &id; void f (void) { id = gettid (); }")

        def faults(*flags):
            output("gcc", "-shared", "-fPIC", source, "-o", source.with_suffix(".so"), *flags)
            return too_new(source.with_suffix(".so"))

        self.assertLessEqual({"GLIBC_2.30", "gettid"}, faults())
        self.assertEqual(faults("-nostdlib", "-Wl,-z,pack-relative-relocs"), {"gettid", "DT_RELR"})
