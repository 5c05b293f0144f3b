"""Perf maps and jitdump files, from a program that writes them itself and made by hand."""

import functools
import os
import shutil
import subprocess
import unittest

from generating import HERE, map_of, require, stacks, under
import harness
import machine
from jitdump import V8_MARK, Dump
from recording import each_way, record, workspace

NAMELESS = "[generated code]"


@functools.cache
def generator():
    return harness.compile_workload(HERE / "generator.c", workspace())


def accounts(done):
    """The program's own count of CPU time, by name; and the paths of its maps."""
    times, maps = {}, set()
    for pid, time, name in map(str.split, done.stdout.splitlines()):
        times[name] = times.get(name, 0) + int(time)
        maps.add(map_of(pid))
    return times, maps


def generate(steps, **options):
    """Records the generator, and then removes all that it has written."""
    done = record(generator(), *steps.split(), **options)
    done.times, maps = accounts(done)
    for path in [*maps, *done.path.parent.glob("jit-*.dump")]:
        path.unlink(missing_ok=True)
    return done


def written(path):
    """The bytes that went through "dispatch", by the function that it called."""
    amounts = {}
    for stack, amount in stacks(path, "iowritebytes").items():
        if "dispatch" in stack:
            name = stack[stack.index("dispatch") + 1]
            amounts[name] = amounts.get(name, 0) + amount
    return amounts


class Shares(unittest.TestCase):
    def assert_shares(self, path, times, *callers):
        """The bound is wide, since there are few ticks. A wrong name is off by a third or more."""
        amounts = stacks(path, "totalcpu")
        for name, time in times.items():
            if time > 0:
                found = under(amounts, *callers, name) / sum(amounts.values())
                self.assertAlmostEqual(found, time / sum(times.values()), delta=0.2, msg=f"{name} in {amounts}")


class Recorded(Shares):
    def test_an_address_is_used_again(self):
        for flags in each_way():
            with self.subTest(flags):
                done = generate("map load First 0 run 0 250 load Second 0 run 0 250", flags=flags)
                self.assert_shares(done.path, done.times, "main", "dispatch")

    def test_code_that_is_unmapped_at_once_has_its_name_and_callers(self):
        for flags in each_way():
            with self.subTest(flags):
                done = generate("map load Lasting 0 call 0 1 pause 200 brief Brief 20 pause 100", flags=flags)
                self.assertEqual(written(done.path), {"Lasting": 1, "Brief": 20})

    def test_a_jitdump_has_moves_and_lines(self):
        done = generate("dump load First 0 move 0 1 load Second 0 call 0 1 call 1 20 pause 100")
        self.assertEqual(written(done.path), {"Second": 1, "First": 20})
        self.assertIn('First, line 100 in "script.txt"', harness.by_name(harness.report("lines", done.path)))

    def test_a_map_that_is_written_at_exit_survives_packing(self):
        for flags in each_way():
            with self.subTest(flags):
                done = generate("late load Only 0 call 0 7 pause 100", flags=flags)
                subprocess.run(["tar", "cf", "run.tar", "--exclude=archives", "run.er"], cwd=done.path.parent, check=True)
                shutil.rmtree(done.path)
                self.assertEqual(written(done.path.with_suffix(".tar")), {"Only": 7})

    def test_a_fork_has_names_of_its_own_and_its_parents(self):
        for style, flags in zip(["map", "dump"], each_way()):
            with self.subTest(style):
                steps = "load Kept 0 load Old 1 call 1 1 pause 100 fork load New 1 call 0 20 call 1 300 pause 100"
                done = generate(f"{style} {steps}", flags=flags)
                self.assertEqual(written(done.path), {"Old": 1, "Kept": 20, "New": 300})

    def test_a_map_that_begins_anew(self):
        steps = "load One 0 call 0 1 pause 100 rewrite load Two 1 call 1 20 pause 100 replace load Three 2 call 2 300"
        self.assertEqual(written(generate(f"map {steps} pause 50").path), {"One": 1, "Two": 20, "Three": 300})

    def test_code_without_a_frame_has_its_caller(self):
        done = generate("map bare Leaf 0 run 0 150")
        self.assert_shares(done.path, done.times, "main", "run")


class OtherFilesInTmp(unittest.TestCase):
    """The program writes no names, so whatever is in /tmp is all there is."""

    def names_after(self, preparation):
        script = f'echo $$; echo "0 7fffffffffff planted" > planted; map=/tmp/perf-$$.map; {preparation}; exec "$@"'
        done = record("sh", "-c", script, "sh", generator(), *"none load Only 0 call 0 7 pause 100".split())
        map_of(done.stdout.split()[0])
        amounts = stacks(done.path, "iowritebytes")
        return under(amounts, "planted", "write_output"), under(amounts, NAMELESS, "write_output")

    def test_a_fresh_map_counts(self):
        self.assertEqual(self.names_after("cp planted $map"), (7, 0))

    def test_a_map_of_an_earlier_process_does_not(self):
        self.assertEqual(self.names_after("cp planted $map; touch -d '1 second ago' $map"), (0, 7))

    def test_a_link_does_not(self):
        self.assertEqual(self.names_after("ln -s $PWD/planted $map"), (0, 7))

    @unittest.skipUnless(machine.AS_USER, "only root can act as two users")
    def test_a_map_of_another_user_does_not(self):
        script = 'map=/tmp/perf-$$.map; echo $$; echo "0 7fffffffffff planted" > $map; chown 65534 $map; exec "$@"'
        done = harness.record("sh", "-c", script, "sh", generator(), *"none load Only 0 call 0 7 pause 100".split())
        map_of(done.stdout.split()[0])
        self.assertEqual(under(stacks(done.path, "iowritebytes"), NAMELESS, "write_output"), 7)


class MadeByHand(unittest.TestCase):
    """Each test replaces the map in one recording, whose function in slot 0 calls from its 11th byte."""

    @classmethod
    def setUpClass(cls):
        cls.path = generate("map load Only 0 call 0 7 pause 100", flags=["--archive", "none"]).path
        (cls.copy,) = cls.path.glob("generated-*")
        cls.start = int(cls.copy.read_text().splitlines()[1].split()[0], 16)

    def read(self, data, view="functions"):
        self.copy.write_bytes(data)
        result = harness.report(view, self.path, status=None)
        names = {row["name"] for row in result["rows"] if row.get("object") == NAMELESS and NAMELESS not in row["name"]}
        return names, {code for code in harness.warning_codes(result) if code.startswith("code-map")}

    def test_the_forms_of_a_map(self):
        for text, name in [
            (b"0x%X 0x40 with  spaces (int)\r\n\r\n", "with  spaces (int)"),
            (b"\xef\xbb\xbf%016x\t40\tno end of line", "no end of line"),
            (b"%x 40 caf\xe9 <b>%%s\n", "caf\\xe9 <b>%s"),
            (b"%x b just long enough\n", "just long enough"),
        ]:
            with self.subTest(name):
                self.assertEqual(self.read(text % self.start), ({name}, set()))
        self.assertEqual(self.read(b"%x a too short\n" % self.start), (set(), set()))

    def test_a_damaged_line_costs_no_other(self):
        for line in [b"rubbish", b"%x 4" % self.start, b"1 -2 negative", b"10 fffffffffffffff8 wraps", b"\0\0\0"]:
            with self.subTest(line):
                self.assertEqual(self.read(line + b"\n%x 40 kept\n" % self.start), ({"kept"}, {"code-map-damaged"}))

    def test_an_empty_map_warns(self):
        self.assertEqual(self.read(b""), (set(), {"code-map-empty"}))

    def test_the_lines_of_a_jitdump(self):
        for dump, shift in [(Dump(), 0), (Dump(">"), 0), (Dump(padding=V8_MARK), 64)]:
            lines = [(self.start + shift + offset, b"a.js", line) for offset, line in [(0, 1), (9, 2), (11, 3)]]
            dump.lines(self.start, *lines).add(99, 0, b"of a later version").load(self.start, 64, b"f")
            self.assertEqual(self.read(dump.data, "lines"), ({'f, line 2 in "a.js"'}, set()))

    def test_the_freed_memory_in_v8s_lines_is_no_file(self):
        dump = Dump(padding=V8_MARK).lines(self.start, (self.start + 64, b"\xf7\x06\0\0.js", 1)).load(self.start, 64, b"f")
        self.assertEqual(self.read(dump.data, "lines"), ({"f"}, set()))

    def test_a_damaged_jitdump_gives_what_came_before(self):
        dump = Dump().load(self.start, 64, b"kept")
        sound = dump.data
        for rest in [
            Dump().load(0, 64, b"cut").data[40:-9],
            dump.pack("2IQ", 0, 0xFFFFFFFF, 0),
            dump.pack("2IQ", 0, 0, 0),
            dump.pack("2I3Q", 2, 32, 0, self.start, 1 << 60),
            Dump().move(0, self.start, 64, number=5).data[40:],
        ]:
            with self.subTest(rest):
                self.assertEqual(self.read(sound + rest), ({"kept"}, {"code-map-damaged"}))


class ByPerf(Shares):
    def perf(self, steps, *options):
        folder = workspace()
        command = [require("perf", "--version"), "record", "-q", "-N", "-g", "-e", "cpu-clock:u", *options, "-o", "perf.data"]
        machine.require("record with perf", *command, "true", cwd=workspace())
        done = subprocess.run([*command, generator(), *steps.split()], cwd=folder, capture_output=True, text=True, check=True)
        return folder / "perf.data", *accounts(done)

    def test_a_jitdump_goes_by_its_times(self):
        steps = "dump load First 0 run 0 50 move 0 1 load Second 0 run 0 100 fork load Third 0 run 0 100 run 1 50"
        path, times, _ = self.perf(steps, "-k", "mono")
        self.assert_shares(path, times, "dispatch")

    def test_another_clock_warns_of_an_address_that_is_used_again(self):
        path, _, _ = self.perf("dump load First 0 run 0 20 load Second 0")
        self.assertIn("code-map-clock", harness.warning_codes(harness.report("functions", path)))

    def test_a_map_must_be_from_the_run_or_beside_it(self):
        path, times, (original,) = self.perf("map load Only 0 run 0 100")
        self.assert_shares(path, times, "dispatch")
        os.utime(original, (1, 1))
        result = harness.report("functions", path)
        self.assertNotIn("Only", harness.by_name(result))
        self.assertIn("code-map-missing", harness.warning_codes(result))
        shutil.move(original, path.parent)
        self.assert_shares(path, times, "dispatch")
