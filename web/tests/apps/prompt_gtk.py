"""Two text views, as AT-SPI also calls a terminal. One is scrolled, and the other echoes nothing. Enter logs both."""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

notes, prompt, typed = Gtk.TextView(), Gtk.TextView(top_margin=10), []
mark = Gtk.Label()
notes.get_buffer().set_text("\n".join("alpha beta gamma delta epsilon zeta eta theta iota kappa".split()))
prompt.get_buffer().set_text("Password for ada:")


def take_key(_, event):
    typed.append(event.string)
    # Something else is drawn meanwhile, as when a scroll bar fades.
    mark.set_text("#" if len(typed) > 1 else "")
    if event.string == "\r":
        with open(sys.argv[1], "a") as file:
            print(*notes.get_buffer().props.text.split(), "".join(typed).strip(), file=file)
    return True


prompt.connect("key-press-event", take_key)
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=20)
box.add(Gtk.ScrolledWindow(child=notes, height_request=88))
box.pack_start(prompt, True, True, 0)
box.add(mark)
Gtk.Window(title="Prompt", child=box, default_width=300, default_height=200).show_all()
Gtk.main()
