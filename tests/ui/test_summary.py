"""The summary page: its figures, and findings that open their evidence."""

import re

from driver import WindowTest, texts
from harness import EXAMPLE, report


class Summary(WindowTest):
    def test_a_recording_opens_on_its_findings(self):
        window = self.open(EXAMPLE)
        sentences = [row["name"] for row in report("summary", EXAMPLE)["rows"]]
        self.assertGreater(len(sentences), 1)
        window.expect(lambda: [text for text in texts(window.find("Page")) if text in sentences], sentences)
        self.assertLessEqual({"shop", "Elapsed Time", "User Lock", "9 of 10 measured"}, set(texts(window.find("Page"))))

    def test_a_click_on_a_finding_opens_its_evidence(self):
        window = self.open(EXAMPLE)
        (finding,) = [row for row in report("summary", EXAMPLE)["rows"] if row["rule"] == "contended-lock"]
        evidence = report(finding["evidence"], EXAMPLE, "--filter", finding["filter"])
        window.click(window.find(finding["name"].replace("_", ""), "label"))
        # The window leads with the user's own line where the innermost function has none.
        window.expect(window.names, [re.sub(r"^([^ ]+) ← (.*)", r"\2 · \1", row["name"]) for row in evidence["rows"]])
        self.assertIn("Waits for store.lock", window.chips())
