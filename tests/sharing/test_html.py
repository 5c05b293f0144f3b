"""strata html, as a parser and as a browser see it."""

import shutil
import subprocess
import unittest
from collections import Counter
from html.parser import HTMLParser

from harness import EXAMPLE, report, scratch, strata
from model import Database, call, example, line
from write_v4 import write_v4

MARKUP = "</td></svg><script>document.title='x'</script><img src=x>&amp;"


class Page(HTMLParser):
    """The tags, links, text and table rows of a page."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text, self.rows, self.in_cell = Counter(), [], "", [], False
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.links += [value for name, value in attributes if name in ("src", "href", "xlink:href")]
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self.in_cell:
            self.rows[-1][-1] += data

    def row(self, name):
        return next(row for row in self.rows if row[0] == name)


def write_page(*arguments, status=0):
    file = scratch() / "report.html"
    strata("html", *arguments, "-o", file, status=status)
    return file


def page_of(*arguments, status=0):
    return Page(write_page(*arguments, status=status).read_text())


def with_markup():
    return write_v4(scratch() / "<b>.d", Database(call(MARKUP, 1, line(2, cost=[3])), ["<i> (<u>)"], [(0, 0)]))


class Html(unittest.TestCase):
    def test_it_has_the_findings_charts_and_tables(self):
        page = page_of(EXAMPLE)
        findings = report("summary", EXAMPLE)["rows"]
        self.assertTrue(findings)
        for sentence in [row["name"] for row in findings] + ["Elapsed time", "Functions", "Threads", "Files"]:
            self.assertIn(sentence, page.text)
        self.assertGreaterEqual(page.tags["svg"] + page.tags["img"], 2)
        self.assertEqual([link for link in page.links if not link.startswith("data:")], [])

    def test_tables_have_the_values(self):
        self.assertEqual(page_of(write_v4(scratch(), example())).row("walk")[:4], ["walk", "20.0 s", "16%", "20.0 s"])

    def test_filters_apply_and_are_named(self):
        page = page_of(write_v4(scratch(), example()), "--filter", "RANK < 1")
        self.assertIn("Filter: RANK < 1", page.text)
        self.assertEqual(page.row("Total")[1], "16.0 s")

    def test_a_comparison_leads_with_elapsed_time(self):
        page = page_of(write_v4(scratch(), example(scale=2)), "--baseline", write_v4(scratch() / "old.d", example()))
        self.assertIn("Baseline: old.d", page.text)
        self.assertIn("100 ms → 100 ms", page.text)
        self.assertIn("+20.0 s", page.row("walk"))

    def test_damage_is_on_the_page(self):
        path = write_v4(scratch(), example())
        (path / "trace.db").write_bytes(b"")
        self.assertIn("trace.db is cut short", page_of(path, status=3).text)

    def test_names_stay_text(self):
        page = page_of(with_markup())
        self.assertEqual(page.row(MARKUP)[1], "3 <u>")
        self.assertEqual(page.tags.keys() & {"script", "img", "b", "i", "u"}, set())

    def test_mistakes_leave_no_file(self):
        folder = scratch()
        strata("html", EXAMPLE, status=2)
        strata("html", EXAMPLE, "--metric", "nothing", "-o", folder / "report.html", status=2)
        self.assertEqual(list(folder.iterdir()), [])

    @unittest.skipUnless(shutil.which("chromium"), "Chromium is not installed")
    def test_a_browser_builds_the_same_page(self):
        for file in write_page(EXAMPLE), write_page(with_markup()):
            offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
            # Chromium's sandbox does not run as root, as tests in a container do.
            command = ["chromium", "--headless", "--no-sandbox", *offline, f"--user-data-dir={scratch()}"]
            command += ["--enable-logging=stderr", "--dump-dom", file.as_uri()]
            done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True)
            written, built = Page(file.read_text()), Page(done.stdout)
            self.assertEqual((built.tags, built.rows), (written.tags, written.rows))
            self.assertNotIn(":CONSOLE", done.stderr)
