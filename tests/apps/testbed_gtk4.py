"""The testbed in GTK 4."""

from collections.abc import Callable

import gi
import journal
from journal import log

gi.require_versions({"Gdk": "4.0", "Gtk": "4.0"})
from gi.repository import Gdk, GLib, Gtk

Handler = Callable[[Gtk.GestureClick, int, float, float], None]


def area(width: int, height: int, colour: str | None = None) -> Gtk.Widget:
    box = Gtk.Box(width_request=width, height_request=height)
    if colour:
        style = Gtk.CssProvider()
        css = f"box {{ background: {colour}; }}"
        # PyGObject wants bytes up to GTK 4.8, and has no such method for text before 4.12.
        style.load_from_string(css) if hasattr(style, "load_from_string") else style.load_from_data(css.encode())
        box.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
    return box


def on_click(widget: Gtk.Widget, signal: str, handler: Handler) -> Gtk.Widget:
    gesture = Gtk.GestureClick(button=0)
    gesture.connect(signal, handler)
    widget.add_controller(gesture)
    return widget


def log_press(gesture: Gtk.GestureClick, count: int, x: float, y: float) -> None:
    ctrl = ["ctrl"] if gesture.get_current_event_state() & Gdk.ModifierType.CONTROL_MASK else []
    log("press", gesture.get_current_button(), round(x), round(y), *ctrl)
    if count == 2:
        log("double")


def log_drag(drag: Gtk.GestureDrag, dx: float, dy: float, *words: object) -> None:
    _, x, y = drag.get_start_point()
    log(*words, round(x + dx), round(y + dy))


def make_pad() -> Gtk.Widget:
    pad = on_click(area(200, journal.PAD_HEIGHT, journal.PAD_COLOUR), "pressed", log_press)
    drag = Gtk.GestureDrag(button=0)
    drag.connect("drag-update", log_drag, "motion")
    drag.connect("drag-end", lambda _, dx, dy: log_drag(drag, dx, dy, "release", drag.get_current_button()))
    wheel = Gtk.EventControllerScroll(flags=Gtk.EventControllerScrollFlags.BOTH_AXES)
    wheel.connect("scroll", lambda _, dx, dy: journal.log_scroll(dx, dy))
    pad.add_controller(drag)
    pad.add_controller(wheel)
    return pad


def open_menu(gesture: Gtk.GestureClick, *_: object) -> None:
    menu = Gtk.Popover()
    menu.set_child(on_click(area(80, 80, journal.ITEM_COLOUR), "released", lambda *_: (log("chosen"), menu.popdown())))
    menu.set_parent(gesture.get_widget())
    menu.connect("closed", lambda _: log("menu closed"))
    menu.popup()


def open_dialog(*_: object) -> None:
    Gtk.Window(title="Question", transient_for=window, modal=True, child=make_pad()).present()


def hand_over(gesture: Gtk.GestureClick, x: float, y: float) -> tuple[Gdk.Device, int, float, float, int]:
    x, y = gesture.get_widget().translate_coordinates(window, x, y)
    press = gesture.get_device(), gesture.get_current_button(), x, y, gesture.get_current_event_time()
    gesture.reset()
    return press


def begin_move(gesture: Gtk.GestureClick, _count: int, x: float, y: float) -> None:
    window.get_surface().begin_move(*hand_over(gesture, x, y))


def begin_resize(gesture: Gtk.GestureClick, _count: int, x: float, y: float) -> None:
    window.get_surface().begin_resize(Gdk.SurfaceEdge.SOUTH_EAST, *hand_over(gesture, x, y))


def make_cells() -> Gtk.Widget:
    row = Gtk.Box(homogeneous=True)
    menu, dialog, move, resize, source, target = cells = [area(1, journal.CELL_HEIGHT) for _ in range(6)]
    for cell in cells:
        row.append(cell)
    on_click(menu, "released", open_menu)
    on_click(dialog, "released", open_dialog)
    on_click(move, "pressed", begin_move)
    on_click(resize, "pressed", begin_resize)
    source.add_controller(Gtk.DragSource(content=Gdk.ContentProvider.new_for_value(journal.PAYLOAD)))
    drop = Gtk.DropTarget.new(str, Gdk.DragAction.COPY)
    drop.connect("drop", lambda _target, text, *_: log("dropped", text) or True)
    target.add_controller(drop)
    return row


view = Gtk.TextView()
view.get_buffer().connect("changed", lambda buffer: journal.save_text(buffer.props.text))
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for part in (Gtk.ScrolledWindow(child=view, vexpand=True), make_pad(), make_cells()):
    column.append(part)

loop = GLib.MainLoop()
window = Gtk.Window(title=journal.NAME, decorated=False, child=column)
window.set_default_size(journal.WIDTH, journal.HEIGHT)
window.connect("close-request", lambda _: loop.quit())
window.present()
loop.run()
