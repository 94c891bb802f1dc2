"""A fullscreen window for the viewer's tests: four coloured quadrants. It logs each input to quadrants.log."""

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk

COLOURS = ["#12a4f6", "#21c05a", "#7a3fd0", "#f0f0e0"]


def log(*words: object) -> None:
    with open("quadrants.log", "a", encoding="utf-8") as file:
        file.write(" ".join(map(str, words)) + "\n")


def log_key(_window: Gtk.Widget, event: Gdk.EventKey) -> bool:
    if not Gdk.KEY_Shift_L <= event.keyval <= Gdk.KEY_Hyper_R:
        symbol = chr(Gdk.keyval_to_unicode(event.keyval))
        name = symbol if symbol.isprintable() else Gdk.keyval_name(event.keyval)
        ctrl = "ctrl+" if event.state & Gdk.ModifierType.CONTROL_MASK else ""
        log("key" if event.type == Gdk.EventType.KEY_PRESS else "keyup", ctrl + name)
    return True


def log_button(_window: Gtk.Widget, event: Gdk.EventButton) -> None:
    if event.type in (Gdk.EventType.BUTTON_PRESS, Gdk.EventType.BUTTON_RELEASE):
        kind = "press" if event.type == Gdk.EventType.BUTTON_PRESS else "release"
        log(kind, event.button, int(event.x_root), int(event.y_root))


style = Gtk.CssProvider()
style.load_from_data("".join(f"#q{index} {{ background: {colour}; }}" for index, colour in enumerate(COLOURS)).encode())
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)

quadrants = Gtk.Grid(row_homogeneous=True, column_homogeneous=True)
for index in range(len(COLOURS)):
    quadrants.attach(Gtk.Box(name=f"q{index}"), index % 2, index // 2, 1, 1)

pad = Gtk.EventBox(child=quadrants)
pad.add_events(Gdk.EventMask.POINTER_MOTION_MASK | Gdk.EventMask.SCROLL_MASK)
pad.connect("button-press-event", log_button)
pad.connect("button-release-event", log_button)
pad.connect("motion-notify-event", lambda _, event: log("motion", int(event.x_root), int(event.y_root)))
pad.connect("scroll-event", lambda _, event: log("scroll", event.direction.value_nick))

window = Gtk.Window(title="Quadrants", decorated=False, child=pad)
window.connect("key-press-event", log_key)
window.connect("key-release-event", log_key)
window.connect("destroy", Gtk.main_quit)
window.fullscreen()
window.show_all()
Gtk.main()
