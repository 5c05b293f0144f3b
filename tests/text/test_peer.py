"""`strata text` beside the installed gprofng, line for line and in order."""

import random
import re
import shlex
import unittest

from recording import experiment
import harness

METRICS = "-metrics i+iowritebytes:e+iowritecnt:i+heapleakbytes:name"


def normalize(text):
    """Strata divides unnamed code differently, and reads separate debug files where there are any."""
    text = re.sub(r"<static>@0x.*|__libc_start_call_main", "<static>", text)
    return [line.rstrip() for line in text.strip().split("\n")]


def run_both(*arguments):
    theirs = harness.gprofng_text(*arguments, experiment())
    return normalize(theirs), normalize(harness.strata("text", *arguments, experiment()).stdout)


def make_filter(dice, depth):
    if depth == 0:
        return dice.choice(["IONBYTE", "IOFD", "IOTYPE", "HSIZE", "THRID", "0", "1", "3", "100", "0x1388"])
    a, b, c = (make_filter(dice, dice.randrange(depth)) for _ in range(3))
    first, second = dice.choices(dice.choice([["+", "-", "*", "/", "%"], ["&&", "||", "&", "|", "^"]]), k=2)
    comparison = dice.choice(["==", "!=", "<", ">", "<=", ">="])
    forms = [f"({a} {first} {b} {second} {c})", f"({a} {comparison} {b})", f"(!{a})", f"({a} IN (1, 4, 100))"]
    return dice.choice([*forms, f"({a} ? {b} : {c})"])


class Peer(unittest.TestCase):
    def test_same_lines(self):
        for commands in [
            f"{METRICS} -limit 4 -functions",
            f"{METRICS} -sort -i+iowritebytes -sort name -limit 1 -func",
            "-metrics e%iowritebytes:i+%iowritecnt -limit 1 -functions",
            "-metrics i+iowritebytes -csingle note -cprepend save -crmfirst",
            "-metrics i+%iowritebytes -csingle save -cappend note -crmlast",
            "-metrics i+iowritebytes -limit 8 -calltree",
            f"{METRICS} -threads -processes -experiment_ids",
            f"{METRICS} -printmode ';' -threads",
            "-metrics e+iowritebytes -indxobj_define Half IOFD/2 -limit 3 -indxobj Half",
            "-metrics e+iowritebytes:e+iowritecnt -ioactivity -iodetail",
            "-thread_select 1 -experiment_list -lwp_list",
            "-setpath /a -addpath /b -pathmap /a /b",
        ]:
            with self.subTest(commands):
                self.assertEqual(*run_both(*shlex.split(commands)))

    def test_random_filters_keep_the_same_events(self):
        dice = random.Random(3)
        filters = [make_filter(dice, 1 + i % 3) for i in range(300)]
        reports = [word for each in filters for word in ("-filters", each, "-threads")]
        theirs, ours = (
            [line.split() for line in lines if line.endswith("<Total>")]
            for lines in run_both("-metrics", "e+iowritebytes:e+ioothercnt:e+heapallocbytes", *reports)
        )
        self.assertGreater(len(set(map(tuple, theirs))), 5)
        for expression, their_total, our_total in zip(filters, theirs, ours, strict=True):
            self.assertEqual(their_total, our_total, expression)
