"""The pages for callers, source, disassembly and the instruction mix."""

import sys

from driver import WindowTest
from harness import ROOT, scratch

sys.path.append(str(ROOT / "tests/code"))

from programs import Program, record, record_everywhere  # noqa: E402


def code(window):
    return window.find("Code", "text").queryText().getText(0, -1)


def current_line(window):
    text = window.find("Code", "text").queryText()
    return code(window)[text.caretOffset :].split("\n")[0]


class Calls(WindowTest):
    def setUp(self):
        self.program = program = Program("calls.c", "-O2", "-g")
        main, work = program.at("main", "call"), program.at("host", "shl")
        first, second = (program.at("twice", "call.*<host>", i) for i in range(2))
        self.path = record([program], {(main, first, work): 4, (main, second, work): 5, (work,): 2})

    def test_a_fragment_is_extended_shortened_and_moved(self):
        window = self.open(self.path, "--view", "callers")
        window.expect(window.names, ["twice", "<Total>"])
        window.find("CPU Time: 110 ms, 100% of the whole program")
        window.click(window.row("twice"))
        window.key("e")
        window.find("twice → host")
        window.find("CPU Time: 90.0 ms, 82% of the whole program")
        window.expect(window.names, ["main"])
        window.click("Remove Last Function")
        window.expect(lambda: window.names(index=1), ["host"])
        window.click(window.row("main"))
        window.key("c")
        window.expect(lambda: window.names(index=1), ["twice"])

    def test_from_a_function_to_its_hot_lines_instructions_and_callee(self):
        window = self.open(self.path, "--view", "functions")
        window.click(window.row("twice"), count=2)
        window.wait(lambda: "second site" in current_line(window), "the costliest line")
        self.assertNotIn("main", code(window))
        window.click("Next Hot Line")
        window.wait(lambda: "first site" in current_line(window), "the other hot line")
        window.click(window.find("Code", "text"))
        window.key("n", "Return")
        window.wait(lambda: "<host>" in current_line(window), "the call instruction")
        window.key("Return")
        window.wait(lambda: current_line(window).startswith("shl"), "the callee's costliest instruction")
        window.key("Return")
        window.wait(lambda: "the inlined call" in current_line(window), "the instruction's line")
        window.click("Whole File")
        window.expect(lambda: code(window), self.program.source.read_text().rstrip("\n"))

    def test_a_missing_source_is_located(self):
        for button, choose in ("Choose Source Folder…", lambda path: path.parent), ("Locate File…", lambda path: path):
            with self.subTest(button):
                self.program.source = self.program.source.rename(scratch() / "calls.c")
                window = self.open(self.path, "--view", "source")
                window.click(button)
                window.choose_path(choose(self.program.source))
                window.wait(lambda: "the inlined call" in current_line(window), "the source")


class Loops(WindowTest):
    def setUp(self):
        program = Program("loops.c", "-O3", "-g", "-fsave-optimization-record")
        self.path = record_everywhere(program, ["independent", "chained"])

    def test_a_class_of_remarks_is_hidden(self):
        window = self.open(self.path, "--view", "source", "--scope", "file")
        window.wait(lambda: "[inlined]" in code(window), "the remarks")
        window.click("Remarks")
        window.pick("Inlined")
        window.wait(lambda: "[inlined]" not in code(window) and "[vectorized]" in code(window), "fewer remarks")

    def test_the_mix_of_the_program_and_of_one_function(self):
        window = self.open(self.path, "--view", "functions")
        window.click(window.row("chained"))
        window.go("Instruction Mix")
        window.wait(lambda: "Vector Floating Point" in window.names(), "the program's classes")
        window.click(window.find(role="check box", within=window.find("Page")))
        window.wait(lambda: "Scalar Floating Point" in (names := window.names()) and "Vector Floating Point" not in names)
