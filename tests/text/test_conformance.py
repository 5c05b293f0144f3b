"""`strata text` against every report of the corpus."""

import re
import unittest

import conformance
import differences
import harness


@harness.needs_corpus
class Conformance(unittest.TestCase):
    def test_every_difference_is_listed(self):
        outcomes = conformance.run_all()
        for line in conformance.summarize(outcomes):
            print("#", line)
        self.assertGreater(len(outcomes), 900)
        self.assertEqual([f"{outcome.case}: {outcome.faults[0]}" for outcome in outcomes if outcome.faults], [])

    def test_a_wrong_total_is_a_fault(self):
        """The comparison itself must be able to fail, for each kind of report."""
        n_tried = 0
        for case in conformance.list_cases():
            text = harness.expected(case.experiment, case.file) if case.experiment == "after-2.44" else ""
            spoilt = re.sub(r"(?:^|(?<=[ =\[\"])(?<![a-z(,] ))(0\.660|262144|2000|0\.480|0\.320)(?![\w.])", r"7\1", text, count=1, flags=re.M)
            # The source lines in a disassembly are not compared.
            if spoilt != text and case.command != "disasm":
                n_tried += 1
                self.assertTrue(conformance.judge(case, text, spoilt).faults, case)
        self.assertGreater(n_tried, 25)


class Manual(unittest.TestCase):
    def test_explains_every_difference(self):
        listed = {entry[0] for entry in differences.REWRITES + differences.NUMBERS + differences.LINES}
        explained = re.findall(r"^\| `([a-z-]+)` \|", (harness.ROOT / "docs/text.md").read_text().split("## Diff")[1], re.M)
        self.assertEqual(listed, set(explained))
