"""Two windows of plain colours, which look the same with any fonts. "Swap" exchanges the colours in the upper one."""

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk

STYLE = b"window { background: #f0f0e0; } #blue { background: #12a4f6; } #green { background: #21c05a; }"


def swap(_button: Gtk.Button) -> None:
    left.props.name, right.props.name = right.props.name, left.props.name
    print("swapped", flush=True)


style = Gtk.CssProvider()
style.load_from_data(STYLE)
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)

left, right = (Gtk.Box(name=name, width_request=100, height_request=80) for name in ("blue", "green"))
button = Gtk.Button(label="Swap", width_request=120, height_request=40)
button.connect("clicked", swap)
content = Gtk.Fixed()
for widget, x, y in [(left, 20, 20), (right, 140, 20), (button, 70, 130)]:
    content.put(widget, x, y)

spare = Gtk.Window(title="Spare", name="green", decorated=False, default_width=400, default_height=100)
palette = Gtk.Window(title="Palette", decorated=False, default_width=260, default_height=200, child=content)
# One after the other, so that they are always stacked alike.
spare.connect("focus-in-event", lambda *_: palette.show_all())
spare.show_all()
Gtk.main()
