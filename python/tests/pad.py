"""A full-screen GTK window that prints the input it gets. It draws "Target" around (1500, 700), and F11 crashes it."""

import os
import resource
import signal

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk

MODIFIERS = {"ctrl": Gdk.ModifierType.CONTROL_MASK, "shift": Gdk.ModifierType.SHIFT_MASK}
CRASH_DELAY_MS = 300
marks = 0


def log(event, *words):
    print(*words, *(name for name, mask in MODIFIERS.items() if event.state & mask), flush=True)


def on_button(_window, event):
    kind = {"BUTTON_PRESS": "press", "BUTTON_RELEASE": "release"}
    if name := next((it for key, it in kind.items() if event.type == getattr(Gdk.EventType, key)), None):
        log(event, name, event.button, int(event.x), int(event.y))
    return True


def on_scroll(_window, event):
    """From the distances, since GTK 3 on Wayland swaps left and right in `direction`."""
    for distance, names in ((event.delta_x, ("left", "right")), (event.delta_y, ("up", "down"))):
        if distance:
            log(event, "scroll", names[distance > 0], int(event.x), int(event.y))
    return True


def on_key(_window, event):
    global marks
    name, is_down = Gdk.keyval_name(event.keyval), event.type == Gdk.EventType.KEY_PRESS
    if name == "F12" and is_down:
        marks += 1
        print("mark", marks, flush=True)
    elif name == "F11" and is_down:
        print("last words", flush=True)
        GLib.timeout_add(CRASH_DELAY_MS, os.kill, os.getpid(), signal.SIGSEGV)
    elif name not in ("F11", "F12"):
        character = chr(Gdk.keyval_to_unicode(event.keyval))
        log(event, "down" if is_down else "up", character if character.isalnum() else name)
    return True


resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
layout = Gtk.Layout()
for text, x, y in (("Ready", 40, 40), ("Target", 1400, 660)):
    layout.put(Gtk.Label(label=f'<span font="36px">{text}</span>', use_markup=True, width_request=200), x, y)
pad = Gtk.EventBox(above_child=True, child=layout)
pad.add_events(Gdk.EventMask.POINTER_MOTION_MASK | Gdk.EventMask.SMOOTH_SCROLL_MASK)
pad.connect("button-press-event", on_button)
pad.connect("button-release-event", on_button)
pad.connect("scroll-event", on_scroll)
pad.connect("motion-notify-event", lambda _, event: log(event, "motion", int(event.x), int(event.y)))
window = Gtk.Window(title="Pad", child=pad, decorated=False)
window.connect("key-press-event", on_key)
window.connect("key-release-event", on_key)
window.fullscreen()
window.show_all()
Gtk.main()
