"""Drag and drop in GTK 3."""

import dragging
import gi
import journal
from journal import log

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk

ACTIONS = Gdk.DragAction.COPY | Gdk.DragAction.MOVE
BYTES_TARGET = Gtk.TargetEntry.new(dragging.BYTES_TYPE, 0, 0)
outcomes: list[str] = []


def give(_cell: Gtk.Widget, _context: Gdk.DragContext, data: Gtk.SelectionData, *_: int) -> None:
    if not data.set_text(dragging.TEXT, -1) and not data.set_uris(dragging.URIS):
        data.set(data.get_target(), 8, dragging.BYTES)


def take(cell: Gtk.Widget, context: Gdk.DragContext, x: int, y: int, data: Gtk.SelectionData, *_: int) -> None:
    action = "move" if context.get_selected_action() == Gdk.DragAction.MOVE else "copy"
    content = data.get_uris() or data.get_text() or data.get_data()
    dragging.log_drop(action, content, x / cell.get_allocated_width(), y / cell.get_allocated_height())


def begin(_cell: Gtk.Widget, _context: Gdk.DragContext) -> None:
    outcomes[:] = ["copy"]
    log("began")


row = Gtk.Box(homogeneous=True)
text, uris, many_bytes, target, refuser = cells = [Gtk.EventBox() for _ in range(5)]
for each in cells:
    row.add(each)
for source in (text, uris, many_bytes):
    source.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [BYTES_TARGET] if source is many_bytes else [], ACTIONS)
    source.connect("drag-begin", begin)
    source.connect("drag-data-get", give)
    source.connect("drag-data-delete", lambda *_: outcomes.append("move"))
    source.connect("drag-failed", lambda *_: outcomes.append("none") or True)
    source.connect("drag-end", lambda *_: log("ended", outcomes[-1]))
text.drag_source_add_text_targets()
uris.drag_source_add_uri_targets()
target.drag_dest_set(Gtk.DestDefaults.ALL, [BYTES_TARGET], ACTIONS)
target.drag_dest_add_uri_targets()
target.drag_dest_add_text_targets()
target.connect("drag-data-received", take)
target.connect("drag-motion", lambda *_: log("over"))
target.connect("drag-leave", lambda *_: log("left"))
refuser.drag_dest_set(Gtk.DestDefaults.ALL, [Gtk.TargetEntry.new("image/png", 0, 0)], ACTIONS)
refuser.connect("button-press-event", lambda *_: log("pressed"))

window = Gtk.Window(title=journal.NAME, decorated=False, default_width=dragging.WIDTH, default_height=dragging.HEIGHT)
window.add(row)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
