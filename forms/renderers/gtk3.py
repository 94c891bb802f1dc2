"""Draws forms in GTK 3."""

from typing import Any

import gi

from renderer import Spec

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, Gtk  # noqa: E402

from gtk_common import GtkRenderer  # noqa: E402


class Gtk3(GtkRenderer):
    def clear(self) -> None:
        for widget in reversed(self.widgets.values()):
            if isinstance(widget, Gtk.Window):
                widget.destroy()
        self.widgets.clear()
        self.insides.clear()

    def add(self, spec: Spec) -> None:
        widget = self.create(spec)
        widget.get_accessible().set_accessible_id(str(spec.id))
        if spec.kind in ("menu", "item"):
            self.insides[spec.parent].append(widget)
        elif spec.kind == "bar":
            self.widgets[spec.parent].get_child().pack_start(widget, False, False, 0)
        else:
            self.place(spec)

    def create_window(self, spec: Spec) -> Any:  # noqa: ANN401
        widget = Gtk.Window(title=spec.text, default_width=spec.width, default_height=spec.height)
        widget.add(Gtk.Box(orientation=Gtk.Orientation.VERTICAL))
        widget.get_child().pack_end(self.inside(spec), True, True, 0)
        return widget

    def create_button(self, spec: Spec) -> Any:  # noqa: ANN401
        widget = (Gtk.Button if spec.kind == "button" else Gtk.CheckButton)(label=spec.text)
        widget.connect("clicked", lambda _: self.pressed(spec))
        widget.connect("enter-notify-event", lambda *_: self.entered(spec))
        return widget

    def create_field(self, spec: Spec) -> Any:  # noqa: ANN401
        widget = Gtk.Entry(width_chars=4)
        widget.connect("button-press-event", lambda *_: self.pressed(spec))
        return widget

    def create_other(self, spec: Spec) -> Any:  # noqa: ANN401
        match spec.kind:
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
renderer.add_to_main_loop()
Gtk.main()
