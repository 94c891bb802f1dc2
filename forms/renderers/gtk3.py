"""Draws forms in GTK 3."""

from typing import Any

import gi

from renderer import TICK_MS, Renderer, Spec

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402


class Gtk3(Renderer):
    def __init__(self) -> None:
        super().__init__()
        self.widgets: dict[int, Any] = {}
        # Where the children of a widget go.
        self.insides: dict[int, Any] = {}
        self.colours = Gtk.CssProvider()

    def clear(self) -> None:
        for widget in reversed(self.widgets.values()):
            if isinstance(widget, Gtk.Window):
                widget.destroy()
        self.widgets.clear()
        self.insides.clear()

    def add(self, spec: Spec) -> None:
        widget = self.widgets[spec.id] = self.create(spec)
        widget.get_accessible().set_accessible_id(str(spec.id))
        if spec.kind in ("menu", "item"):
            self.insides[spec.parent].append(widget)
        elif spec.kind == "bar":
            self.widgets[spec.parent].get_child().pack_start(widget, False, False, 0)
        elif spec.kind not in ("window", "dialog", "popover"):
            widget.set_size_request(spec.width, spec.height)
            self.insides[spec.parent].put(widget, spec.x, spec.y)

    def inside(self, spec: Spec) -> Any:  # noqa: ANN401
        self.insides[spec.id] = Gtk.Fixed()
        return self.insides[spec.id]

    def create(self, spec: Spec) -> Any:  # noqa: ANN401
        match spec.kind:
            case "window" | "dialog":
                widget = Gtk.Window(title=spec.text, default_width=spec.width, default_height=spec.height)
                widget.add(Gtk.Box(orientation=Gtk.Orientation.VERTICAL))
                widget.get_child().pack_end(self.inside(spec), True, True, 0)
                if spec.kind == "dialog":
                    widget.set_transient_for(self.widgets[spec.parent])
                    widget.set_modal(True)
            case "label" | "caption":
                widget = Gtk.Label(label=spec.text, xalign=0 if spec.kind == "label" else 0.5)
            case "button" | "checkbox":
                widget = (Gtk.Button if spec.kind == "button" else Gtk.CheckButton)(label=spec.text)
                widget.connect("clicked", lambda _: self.pressed(spec))
                widget.connect("enter-notify-event", lambda *_: self.entered(spec))
            case "field":
                widget = Gtk.Entry(width_chars=4)
                widget.connect("button-press-event", lambda *_: self.pressed(spec))
                widget.connect("changed", lambda it: self.send("edit", spec.id, it.get_text()))
                if spec.text:
                    self.widgets[int(spec.text)].set_mnemonic_widget(widget)
            case "group":
                widget = Gtk.Frame(label=spec.text, child=self.inside(spec))
            case "pane":
                widget = Gtk.ScrolledWindow(shadow_type=Gtk.ShadowType.IN)
                widget.add(self.inside(spec))
            case "popover":
                widget = Gtk.Popover(relative_to=self.widgets[spec.parent], position=Gtk.PositionType.BOTTOM)
                widget.add(self.inside(spec))
                widget.get_child().set_size_request(spec.width, spec.height)
            case "bar":
                widget = self.insides[spec.id] = Gtk.MenuBar()
            case "menu":
                self.insides[spec.id] = Gtk.Menu()
                widget = Gtk.MenuItem(label=spec.text, submenu=self.insides[spec.id])
            case _:
                widget = Gtk.MenuItem(label=spec.text)
                widget.connect("activate", lambda _: self.pressed(spec))
        return widget

    def show(self, window: Spec) -> None:
        self.widgets[window.id].show_all()

    def set_text(self, button: Spec) -> None:
        self.widgets[button.id].set_label(button.text)

    def move(self, button: Spec) -> None:
        self.insides[button.parent].move(self.widgets[button.id], button.x, button.y)

    def tint(self, button: Spec, colour: str) -> None:
        self.colours.load_from_data(f"button {{ background: {colour}; transition: none; }}".encode())
        if self.ticks == 1:
            self.widgets[button.id].get_style_context().add_provider(self.colours, Gtk.STYLE_PROVIDER_PRIORITY_USER)

    def set_open(self, popover: Spec, is_open: bool) -> None:
        if is_open:
            self.insides[popover.id].show_all()
            self.widgets[popover.id].popup()
        else:
            self.widgets[popover.id].popdown()

    def dispatch(self, event: Gdk.Event) -> None:
        """Sees each event before any grab does."""
        if event.type != Gdk.EventType.KEY_PRESS or not self.key(Gdk.keyval_name(event.get_keyval()[1])):
            Gtk.main_do_event(event)


renderer = Gtk3()
Gdk.event_handler_set(renderer.dispatch)
GLib.io_add_watch(renderer.socket.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN, lambda *_: renderer.receive())
GLib.timeout_add(TICK_MS, renderer.tick)
Gtk.main()
