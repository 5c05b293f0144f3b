"""Stands in for a file manager: a window from which one path can be dragged. Its title says how far the drag is."""

import sys

import gi

gi.require_versions({"Gdk": "4.0", "Gtk": "4.0"})
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402

uris = GLib.Bytes(f"{Gio.File.new_for_path(sys.argv[1]).get_uri()}\r\n".encode())
label = Gtk.Label(label="Drag me")
window = Gtk.Window(title="Drag Source", child=label, default_width=200, default_height=200)
source = Gtk.DragSource(content=Gdk.ContentProvider.new_for_bytes("text/uri-list", uris))
motion = Gtk.EventControllerMotion()


def show_progress(drag, *_):
    window.set_title("Accepted" if drag.get_selected_action() else "Dragging")


def begin(_, drag):
    drag.connect("notify::selected-action", show_progress)
    show_progress(drag)


source.connect("drag-begin", begin)
motion.connect("motion", lambda *_: window.get_title() == "Drag Source" and window.set_title("Ready"))
label.add_controller(source)
label.add_controller(motion)
window.present()
GLib.MainLoop().run()
