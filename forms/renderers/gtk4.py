"""Draws forms in GTK 4."""

from typing import Any

import gi

from renderer import Spec

gi.require_versions({"Gtk": "4.0", "Gdk": "4.0"})
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402

from gtk_common import GtkRenderer  # noqa: E402


class Gtk4(GtkRenderer):
    def __init__(self) -> None:
        super().__init__()
        # Windows and popovers, including those that a menu bar makes for itself.
        self.surfaces: list[Any] = []
        self.actions = Gio.SimpleActionGroup()

    def close_popovers(self) -> None:
        for widget in reversed(self.surfaces):
            if isinstance(widget, Gtk.Popover):
                widget.popdown()

    def chosen(self, item: Spec) -> None:
        self.pressed(item)
        # GTK 4.8 can leave a submenu's parent open, and the next step would begin with it.
        self.close_popovers()

    def clear(self) -> None:
        self.close_popovers()
        self.surfaces.clear()
        for id_, widget in reversed(self.widgets.items()):
            if self.specs[id_].kind == "popover":
                widget.unparent()
            elif isinstance(widget, Gtk.Window):
                widget.destroy()
        self.widgets.clear()
        self.insides.clear()

    def add(self, spec: Spec) -> None:
        if spec.kind == "menu":
            self.insides[spec.id] = Gio.Menu()
            self.insides[spec.parent].append_submenu(spec.text, self.insides[spec.id])
        elif spec.kind == "item":
            action = Gio.SimpleAction(name=f"item{spec.id}")
            action.connect("activate", lambda *_: self.chosen(spec))
            self.actions.add_action(action)
            self.insides[spec.parent].append(spec.text, f"form.item{spec.id}")
        elif spec.kind == "bar":
            self.insides[spec.id] = Gio.Menu()
        else:
            self.create(spec)
            self.place(spec)

    def create_window(self, spec: Spec) -> Any:  # noqa: ANN401
        widget = Gtk.Window(title=spec.text, child=Gtk.Box(orientation=Gtk.Orientation.VERTICAL))
        widget.get_child().set_size_request(spec.width, spec.height)
        widget.get_child().append(self.inside(spec))
        widget.insert_action_group("form", self.actions)
        return widget

    def create_button(self, spec: Spec) -> Any:  # noqa: ANN401
        widget = (Gtk.Button if spec.kind == "button" else Gtk.CheckButton)(label=spec.text)
        widget.connect("clicked" if spec.kind == "button" else "toggled", lambda _: self.pressed(spec))
        motion = Gtk.EventControllerMotion()
        motion.connect("enter", lambda *_: self.entered(spec))
        widget.add_controller(motion)
        return widget

    def create_field(self, spec: Spec) -> Any:  # noqa: ANN401
        widget = Gtk.Entry(width_chars=4, max_width_chars=4)
        gesture = Gtk.GestureClick(propagation_phase=Gtk.PropagationPhase.CAPTURE)
        gesture.connect("pressed", lambda *_: self.pressed(spec))
        widget.add_controller(gesture)
        return widget

    def create_other(self, spec: Spec) -> Any:  # noqa: ANN401
        if spec.kind == "pane":
            return Gtk.ScrolledWindow(has_frame=True, child=self.inside(spec))
        widget = Gtk.Popover(child=self.inside(spec))
        widget.get_child().set_size_request(spec.width, spec.height)
        widget.set_parent(self.widgets[spec.parent])
        return widget

    def watch_keys(self, widget: Gtk.Widget) -> None:
        """An open popover takes keys before its window can see them, so each needs a controller of its own."""
        if isinstance(widget, Gtk.Native):
            self.surfaces.append(widget)
            keys = Gtk.EventControllerKey(propagation_phase=Gtk.PropagationPhase.CAPTURE)
            keys.connect("key-pressed", lambda _, keyval, *__: self.key(Gdk.keyval_name(keyval)))
            widget.add_controller(keys)
        for child in widget:
            self.watch_keys(child)

    def show(self, window: Spec) -> None:
        widget = self.widgets[window.id]
        for spec in self.specs.values():
            if spec.kind == "bar" and spec.parent == window.id:
                widget.get_child().prepend(Gtk.PopoverMenuBar(menu_model=self.insides[spec.id]))
        self.watch_keys(widget)
        widget.present()

    def set_open(self, popover: Spec, is_open: bool) -> None:
        if is_open:
            self.widgets[popover.id].popup()
        else:
            self.widgets[popover.id].popdown()
            # GTK 4.8 can leave the focus in the closed popover, and then drops every key.
            self.widgets[popover.parent].grab_focus()


Gtk.init()
renderer = Gtk4()
renderer.add_to_main_loop()
GLib.MainLoop().run()
