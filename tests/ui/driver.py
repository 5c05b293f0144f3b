"""Drives the real window: it reads the screen through AT-SPI, and clicks and types through xdotool.

Importing this starts a private X server and a private bus, which end with the test.
"""

import atexit
import itertools
import os
import signal
import subprocess
import sys
import time
import unittest
import warnings
from pathlib import Path

from harness import BUILD, STRATA, scratch

PATIENCE = 60
WIDE = (1900, 800)  # a size at which late columns fit
PAGES = {
    "Threads": ("Threads", "Processes", "CPUs", "Seconds"),
    "Code": ("Functions", "Flame Graph", "Call Tree", "Source", "Instruction Mix"),
    "Waits": ("Waits", "Locks"),
    "I/O": ("Files", "Descriptors", "I/O Stacks"),
    "Ranks": ("Ranks", "Imbalance"),
}


def _start_server(command, **options):
    """Starts a server that prints its address once it is ready."""
    server = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, start_new_session=True, **options
    )
    atexit.register(os.killpg, server.pid, signal.SIGTERM)
    with server.stdout:
        return server.stdout.readline().strip()


def _start_desktop():
    home = scratch()
    for name in ("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "GTK_A11Y", "G_DEBUG"):
        os.environ.pop(name, None)
    os.environ.update(
        {f"XDG_{kind}": str(home) for kind in ("RUNTIME_DIR", "CONFIG_HOME", "DATA_HOME", "STATE_HOME")},
        GDK_BACKEND="x11",
        GSK_RENDERER="cairo",
        GIO_USE_VFS="local",
        GSETTINGS_BACKEND="keyfile",
        ADW_DISABLE_PORTAL="1",
        LC_ALL="C.UTF-8",
    )
    os.environ["DISPLAY"] = ":" + _start_server(["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1920x1000x24"])
    os.environ["DBUS_SESSION_BUS_ADDRESS"] = _start_server(["dbus-daemon", "--session", "--print-address"])
    # A timeout must stop the servers too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))


_start_desktop()

import pyatspi  # noqa: E402  (it connects to the bus as it is imported)
from gi.repository import Atspi, GLib  # noqa: E402

warnings.filterwarnings("ignore", category=DeprecationWarning)
Atspi.set_timeout(PATIENCE * 1000, PATIENCE * 1000)


def xdotool(*args):
    return subprocess.run(["xdotool", *map(str, args)], capture_output=True, text=True, timeout=PATIENCE).stdout


def until(probe, what):
    """Returns the first true result of probe(). Widgets can vanish while they are read, so errors count as false."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            if result := probe():
                return result
        except (GLib.Error, LookupError, AttributeError, NotImplementedError, ValueError):
            pass
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited in vain for {what() if callable(what) else what}")
        time.sleep(0.05)


def children(node):
    """Asks the application once for each, where iterating over the node would ask twice."""
    return (child for i in range(node.get_child_count()) if (child := node.get_child_at_index(i)) is not None)


def walk(node, skip=()):
    """The node and all below it, but not what is inside nodes with a role in skip."""
    yield node
    for child in children(node):
        role = child.getRoleName()
        if role in skip or role == "label":
            yield child
        elif role != "scroll bar":
            yield from walk(child, skip)


def is_named(node, name):
    """GTK repeats a button's label in its name, with and without the mnemonic."""
    return name is None or node.name == name or node.name.replace("_", "") in (name, f"{name} {name}")


def has_role(node, role):
    """GTK 4.8 calls a switch a check box."""
    return role is None or node.getRoleName().replace("switch", "check box") == role


def texts(node):
    """The labels below a node, in order."""
    if node.getRoleName() == "label":
        return [name] if (name := node.name) else []
    return [text for child in children(node) for text in texts(child)]


def contents(node):
    """All the text in a node. An entry of GTK 4.8 does not take -1 for its end."""
    text = node.queryText()
    return text.getText(0, text.characterCount)


def caption(node):
    """The text of the label that names a node. Newer GTK gives a menu item no name, and hides that label."""
    relations = (r for r in node.getRelationSet() if r.getRelationType() == pyatspi.RELATION_LABELLED_BY)
    return next((contents(relation.getTarget(0)) for relation in relations), None)


class Window:
    """One running Strata. Names are accessible names; roles are AT-SPI's, such as "push button" or "label"."""

    TABLE = "tree table"

    def __init__(self, *args, size=(1280, 800), dark=False, config=None, program=STRATA, env=None):
        self.folder = scratch()
        self.config = config or self._write_config(size, dark)
        self.log = self.folder / "stderr"
        environment = {**os.environ, "XDG_CONFIG_HOME": str(self.config), "G_DEBUG": "fatal-criticals", **(env or {})}
        # The toolkit keeps much until the process ends, so leaks are checked by the tests of the model.
        environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        with self.log.open("w") as log:
            self.process = subprocess.Popen([program, *map(str, args)], cwd=self.folder, env=environment, stderr=log)
        atexit.register(self.process.kill)
        self.app = self.wait(self._find_app, "the window")
        self.app.set_cache_mask(Atspi.Cache.NONE)
        self.use_window()

    def _write_config(self, size, dark):
        config = scratch()
        schema = next((BUILD / "data").glob("*.gschema.xml")).name.removesuffix(".gschema.xml")
        files = {
            "glib-2.0/settings/keyfile": f"[{schema.replace('.', '/')}]\nwindow-size={size}\n"
            f"style='{'dark' if dark else 'light'}'\n",
            "gtk-4.0/settings.ini": "[Settings]\ngtk-enable-animations=false\ngtk-font-name=Cantarell 11\n"
            "gtk-cursor-blink=false\ngtk-decoration-layout=:close\ngtk-hint-font-metrics=true\n",
            # With no compositor a shadow would be a black frame.
            "gtk-4.0/gtk.css": "window.solid-csd { padding: 0; border: none; box-shadow: none; }\n",
        }
        for name, text in files.items():
            (config / name).parent.mkdir(parents=True, exist_ok=True)
            (config / name).write_text(text)
        return config

    def _find_app(self):
        apps = pyatspi.Registry.getDesktop(0)
        return next((app for app in apps if app and app.get_process_id() == self.process.pid and len(app)), None)

    def wait(self, probe, what="the window to change"):
        def checked():
            if self.process.poll() is not None:
                raise AssertionError(f"Strata ended with {self.process.returncode}:\n{self.log.read_text()}")
            return probe()

        return until(checked, what)

    def expect(self, probe, expected):
        """Waits until probe() gives the expected value."""
        seen = [None]

        def matches():
            seen[0] = probe()
            return seen[0] == expected

        self.wait(matches, lambda: f"{expected!r}; the last seen was {seen[0]!r}")

    def use_window(self, title=None, count=None):
        """Sends what follows to the newest window, once it has this title or there are this many."""

        def find():
            frames = list(children(self.app))
            ids = xdotool("search", "--onlyvisible", "--pid", self.process.pid).split()
            if count in (None, len(frames)) and len(ids) >= len(frames) > 0:
                return title in (None, frames[-1].name) and (frames[-1], sorted(ids, key=int)[len(frames) - 1])

        self.frame, self.x_window = self.wait(find, f"a window {title or ''}")
        self._landmarks = {}
        xdotool("windowraise", self.x_window, "windowfocus", "--sync", self.x_window)

    def close(self):
        """Ends Strata as a user would, and fails if it complained."""
        self.process.terminate()
        status = self.process.wait(PATIENCE)
        complaints = [line for line in self.log.read_text().splitlines() if "CRITICAL" in line or "WARNING" in line]
        if status != 0 or complaints:
            raise AssertionError(f"Strata ended with {status}:\n{self.log.read_text()}")

    # Reading

    def find_all(self, name=None, role=None, within=None):
        """Looks inside tables only if within is one."""
        nodes = walk(within or self.frame, skip=(self.TABLE,))
        return [node for node in nodes if is_named(node, name) and has_role(node, role)]

    def landmark(self, name):
        """Like find(), but quick, for the parts that last until the recording is loaded again."""
        try:
            if self._landmarks[name].name == name:
                return self._landmarks[name]
        except (KeyError, GLib.Error):
            pass
        self._landmarks[name] = self.find(name)
        return self._landmarks[name]

    def find(self, name=None, role=None, within=None):
        def first():
            nodes = walk(within or self.frame, skip=(self.TABLE,))
            return next(([n] for n in nodes if is_named(n, name) and has_role(n, role)), None)

        return self.wait(first, f"the {role or 'widget'} {name or ''}")[0]

    def labels(self, within=None):
        return [name for node in self.find_all(role="label", within=within) if (name := node.name)]

    def page_title(self):
        """The view that the switcher shows, or else the page of the sidebar."""
        for switcher in self.find_all("Views"):
            buttons = list(children(switcher))
            pressed = [button for button in buttons if button.getState().contains(pyatspi.STATE_PRESSED)]
            return (pressed or buttons)[-1].name.removeprefix("Group By: ")
        return self.section()

    def section(self):
        rows = children(self.landmark("Pages"))
        return next((row.name for row in rows if row.getState().contains(pyatspi.STATE_SELECTED)), None)

    def chips(self):
        return texts(self.landmark("Filters"))

    def details(self):
        """The texts of the details pane; none while it is hidden."""
        paned = self.landmark("Page").parent.parent.parent
        return [text for pane in children(paned) if pane.name == "Details Pane" for text in texts(pane)]

    def detail(self, name):
        """The value beside a name in the details pane."""
        labels = self.details()
        return dict(zip(reversed(labels[:-1]), reversed(labels)))[name]

    def strip(self):
        """The chart of thread states above every page but the timeline."""
        return self.find("Thread states over the whole run")

    def is_enabled(self, name):
        return self.find(name).getState().contains(pyatspi.STATE_SENSITIVE)

    def table(self, index=0):
        return self.wait(lambda: [self.find_all(role=self.TABLE, within=self.landmark("Page"))[index]], "a table")[0]

    def headers(self, index=0):
        return texts(self.table(index)[0])

    def header(self, title):
        return self.wait(lambda: [header for header in children(self.table()[0]) if header.name == title], title)[0]

    def lines(self, index=0):
        return list(children(self.table(index)[1]))

    def rows(self, count=None, index=0):
        """The first rows of the page's table, Total included, each as {header: text}, without the percentage."""
        table = self.table(index)
        headers = texts(table[0])
        lines = itertools.islice(children(table[1]), count)
        return [dict(zip(headers, [(texts(cell) or [""])[0] for cell in children(line)])) for line in lines]

    def names(self, count=None, index=0):
        """The names of the table's rows, without Total."""
        lines = itertools.islice(children(self.table(index)[1]), count and count + 1)
        names = [(texts(line[0]) or [""])[0] for line in lines]
        return names[names[:1] == ["Total"] :][:count]

    def row(self, name, index=0):
        """The name cell of a row."""

        def find():
            cells = (line.get_child_at_index(0) for line in children(self.table(index)[1]))
            return next(([cell] for cell in cells if texts(cell) == [name]), None)

        return self.wait(find, f"the row {name}")[0]

    def box(self, node):
        """(x, y, width, height) within the X window."""
        extents, content = (n.queryComponent().getExtents(pyatspi.WINDOW_COORDS) for n in (node, self.frame[0]))
        shell = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.x_window).split())
        left = (int(shell["WIDTH"]) - content.width) // 2 - content.x
        top = (int(shell["HEIGHT"]) - content.height) // 2 - content.y
        return extents.x + left, extents.y + top, extents.width, extents.height

    def clipboard(self, target="UTF8_STRING"):
        command = ["xclip", "-o", "-selection", "clipboard", "-t", target]
        return subprocess.run(command, capture_output=True, timeout=PATIENCE).stdout

    def settle(self):
        """Waits until no computation runs."""
        page = self.landmark("Page")
        for _ in range(2):
            time.sleep(0.1)
            self.wait(lambda: not page.getState().contains(pyatspi.STATE_BUSY), "the computation to end")

    def screenshot(self, path, whole_screen=False):
        time.sleep(0.5)
        subprocess.run(["import", "-window", "root" if whole_screen else self.x_window, "-strip", path], check=True)

    # Acting. A target is a node or a name; at is a point in it, as fractions of its size.

    def point(self, target, at=(0.5, 0.5)):
        node = self.find(target) if isinstance(target, str) else target
        x, y, width, height = self.wait(lambda: (box := self.box(node))[2] > 0 and box, "a widget to be laid out")
        xdotool("mousemove", "--window", self.x_window, int(x + width * at[0]), int(y + height * at[1]))

    def click(self, target, at=(0.5, 0.5), button=1, count=1, role=None):
        self.point(self.find(target, role) if isinstance(target, str) else target, at)
        xdotool("click", "--repeat", count, "--delay", 30, button)

    def drag(self, target, start, end):
        node = self.find(target) if isinstance(target, str) else target
        self.point(node, start)
        xdotool("mousedown", 1)
        for step in (0.3, 0.7, 1):
            self.point(node, [a + (b - a) * step for a, b in zip(start, end)])
        xdotool("mouseup", 1)

    def press(self, name, role=None, within=None):
        """Activates a button without the pointer, which also reaches into popovers."""
        node = self.find(name, role, within)
        while "Action" not in pyatspi.listInterfaces(node) or node.getRoleName() == "label":
            node = node.parent
        node.queryAction().doAction(0)

    def key(self, *keys):
        xdotool("key", *keys)

    def type(self, text):
        xdotool("type", "--delay", 5, "--", text.replace("\n", "\r"))

    def paste(self, text):
        """Pastes into the focused entry, and waits until the text is there."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["xclip", "-selection", "clipboard"], input=text.encode(), check=True, **quiet)
        self.expect(self.clipboard, text.encode())
        self.key("ctrl+v")
        self.wait(lambda: any(text in contents(node) for node in self.find_all(role="text")), "the paste")

    def go(self, title):
        """Clicks a page in the sidebar, and then if need be a view in its switcher."""
        page = next((page for page, views in PAGES.items() if title in views), title)
        self.click(self.find(page, "list item", within=self.landmark("Pages")))
        self.expect(self.section, page)
        self.settle()
        if self.page_title() != title:
            self.switch("Views", title)
            self.expect(self.page_title, title)
        self.settle()

    def switch(self, switcher, title):
        """Clicks a tab, or picks it from the switcher's menu."""
        buttons = list(children(self.find(switcher)))
        tab = next((button for button in buttons if button.name == title), None)
        self.click(tab or buttons[-1])
        if tab is None:
            self.pick(title)

    def park_pointer(self):
        """Moves it to the screen's corner, off every window."""
        xdotool("mousemove", *xdotool("getdisplaygeometry").split())

    def choose_path(self, path):
        """Answers the file chooser that is opening."""
        count = self.wait(lambda: self.app[len(self.app) - 1] != self.frame and len(self.app), "the file chooser")
        self.use_window(count=count)
        chooser = self.x_window
        self.key("ctrl+a" if self.find_all("Save") else "ctrl+l")
        # Typing would race with the chooser's completion.
        self.paste(str(path))
        # With the chooser gone, keys go to the window under the pointer, where a late Return would press a button.
        self.park_pointer()

        def accept():
            """The chooser ignores Return until it has looked the path up. Delete drops what it has completed."""
            self.key("Delete", "Return")
            time.sleep(0.4)
            return chooser not in xdotool("search", "--onlyvisible", "--pid", self.process.pid).split()

        self.wait(accept, "the file chooser to close")
        self.use_window()

    def export(self, item, name, occurrence=0):
        """Picks an item of the Export menu, saves to a new file with this name, and returns its path."""
        path = self.folder / name
        self.pick_export(item, occurrence)
        self.choose_path(path)
        self.wait(path.exists, f"the file {name}")
        return path

    def pick_export(self, item, occurrence=0):
        self.settle()
        self.key("ctrl+e")
        self.pick(item, occurrence)

    def pick(self, item, occurrence=0, within=None):
        """Activates an item of the menu that is opening."""

        def find():
            items = [n for n in self.find_all(within=within) if n.getRoleName().endswith("menu item")]
            return [[n for n in items if caption(n) == item][occurrence]]

        self.wait(find, f"the menu item {item}")[0].queryAction().doAction(0)


class WindowTest(unittest.TestCase):
    def open(self, *args, **options):
        """Starts Strata, and checks at the end of the test that it closes cleanly."""
        window = Window(*args, **options)
        self.addCleanup(window.close)
        return window
