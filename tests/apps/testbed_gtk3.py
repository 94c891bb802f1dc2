"""The testbed in GTK 3."""

import gi
import journal
from journal import log

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk

STYLE = f"#pad {{ background: {journal.PAD_COLOUR}; }} #item {{ background: {journal.ITEM_COLOUR}; }}"


def log_press(_pad: Gtk.Widget, event: Gdk.EventButton) -> None:
    if event.type == Gdk.EventType.DOUBLE_BUTTON_PRESS:
        log("double")
    elif event.type == Gdk.EventType.BUTTON_PRESS:
        ctrl = ["ctrl"] if event.state & Gdk.ModifierType.CONTROL_MASK else []
        log("press", event.button, int(event.x), int(event.y), *ctrl)


def make_pad() -> Gtk.Widget:
    pad = Gtk.EventBox(name="pad", width_request=200, height_request=journal.PAD_HEIGHT)
    pad.add_events(Gdk.EventMask.BUTTON_MOTION_MASK | Gdk.EventMask.SMOOTH_SCROLL_MASK)
    pad.connect("button-press-event", log_press)
    pad.connect("button-release-event", lambda _, event: log("release", event.button, int(event.x), int(event.y)))
    pad.connect("motion-notify-event", lambda _, event: log("motion", int(event.x), int(event.y)))
    pad.connect("scroll-event", lambda _, event: journal.log_scroll(event.delta_x, event.delta_y))
    return pad


def open_menu(cell: Gtk.Widget, event: Gdk.EventButton) -> None:
    item = Gtk.MenuItem(name="item", label=" ", width_request=80, height_request=80)
    item.connect("activate", lambda _: log("chosen"))
    menu = Gtk.Menu(attach_widget=cell)
    menu.connect("deactivate", lambda _: log("menu closed"))
    menu.add(item)
    menu.show_all()
    menu.popup_at_widget(cell, Gdk.Gravity.SOUTH_WEST, Gdk.Gravity.NORTH_WEST, event)


def open_dialog(_cell: Gtk.Widget, _event: Gdk.EventButton) -> None:
    dialog = Gtk.Window(title="Question", transient_for=window, modal=True)
    dialog.add(make_pad())
    dialog.show_all()


def begin_move(_cell: Gtk.Widget, event: Gdk.EventButton) -> None:
    window.begin_move_drag(event.button, int(event.x_root), int(event.y_root), event.time)


def begin_resize(_cell: Gtk.Widget, event: Gdk.EventButton) -> None:
    window.begin_resize_drag(Gdk.WindowEdge.SOUTH_EAST, event.button, int(event.x_root), int(event.y_root), event.time)


def make_cells() -> Gtk.Widget:
    row = Gtk.Box(homogeneous=True, height_request=journal.CELL_HEIGHT)
    menu, dialog, move, resize, source, target = cells = [Gtk.EventBox(visible_window=False) for _ in range(6)]
    for cell in cells:
        row.add(cell)
    menu.connect("button-press-event", open_menu)
    dialog.connect("button-release-event", open_dialog)
    move.connect("button-press-event", begin_move)
    resize.connect("button-press-event", begin_resize)
    source.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
    source.drag_source_add_text_targets()
    source.connect("drag-data-get", lambda _cell, _context, data, *_: data.set_text(journal.PAYLOAD, -1))
    target.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
    target.drag_dest_add_text_targets()
    target.connect("drag-data-received", lambda _cell, _context, _x, _y, data, *_: log("dropped", data.get_text()))
    return row


style = Gtk.CssProvider()
style.load_from_data(STYLE.encode())
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)

view = Gtk.TextView()
view.get_buffer().connect("changed", lambda buffer: journal.save_text(buffer.props.text))
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for part in (Gtk.ScrolledWindow(child=view, vexpand=True), make_pad(), make_cells()):
    column.add(part)

window = Gtk.Window(title=journal.NAME, decorated=False, default_width=journal.WIDTH, default_height=journal.HEIGHT)
window.add(column)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
