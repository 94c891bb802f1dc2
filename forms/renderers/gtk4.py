"""Draws forms in GTK 4."""

from typing import Any

import gi

from renderer import TICK_MS, Renderer, Spec

gi.require_versions({"Gtk": "4.0", "Gdk": "4.0"})
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402


class Gtk4(Renderer):
    def __init__(self) -> None:
        super().__init__()
        self.widgets: dict[int, Any] = {}
        # Where the children of a widget go.
        self.insides: dict[int, Any] = {}
        # Windows and popovers, including those that a menu bar makes for itself.
        self.surfaces: list[Any] = []
        self.actions = Gio.SimpleActionGroup()
        self.colours = Gtk.CssProvider()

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
            widget = self.widgets[spec.id] = self.create(spec)
            if spec.kind not in ("window", "dialog", "popover"):
                widget.set_size_request(spec.width, spec.height)
                self.insides[spec.parent].put(widget, spec.x, spec.y)

    def inside(self, spec: Spec) -> Any:  # noqa: ANN401
        self.insides[spec.id] = Gtk.Fixed()
        return self.insides[spec.id]

    def create(self, spec: Spec) -> Any:  # noqa: ANN401
        match spec.kind:
            case "window" | "dialog":
                widget = Gtk.Window(title=spec.text, child=Gtk.Box(orientation=Gtk.Orientation.VERTICAL))
                widget.get_child().set_size_request(spec.width, spec.height)
                widget.get_child().append(self.inside(spec))
                widget.insert_action_group("form", self.actions)
                if spec.kind == "dialog":
                    widget.set_transient_for(self.widgets[spec.parent])
                    widget.set_modal(True)
            case "label" | "caption":
                widget = Gtk.Label(label=spec.text, xalign=0 if spec.kind == "label" else 0.5)
            case "button" | "checkbox":
                widget = (Gtk.Button if spec.kind == "button" else Gtk.CheckButton)(label=spec.text)
                widget.connect("clicked" if spec.kind == "button" else "toggled", lambda _: self.pressed(spec))
                motion = Gtk.EventControllerMotion()
                motion.connect("enter", lambda *_: self.entered(spec))
                widget.add_controller(motion)
            case "field":
                widget = Gtk.Entry(width_chars=4, max_width_chars=4)
                gesture = Gtk.GestureClick(propagation_phase=Gtk.PropagationPhase.CAPTURE)
                gesture.connect("pressed", lambda *_: self.pressed(spec))
                widget.add_controller(gesture)
                widget.connect("changed", lambda it: self.send("edit", spec.id, it.get_text()))
                if spec.text:
                    self.widgets[int(spec.text)].set_mnemonic_widget(widget)
            case "group":
                widget = Gtk.Frame(label=spec.text, child=self.inside(spec))
            case "pane":
                widget = Gtk.ScrolledWindow(has_frame=True, child=self.inside(spec))
            case _:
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

    def set_text(self, button: Spec) -> None:
        self.widgets[button.id].set_label(button.text)

    def move(self, button: Spec) -> None:
        self.insides[button.parent].move(self.widgets[button.id], button.x, button.y)

    def tint(self, button: Spec, colour: str) -> None:
        style = f"button {{ background: {colour}; transition: none; }}"
        if hasattr(self.colours, "load_from_string"):
            self.colours.load_from_string(style)
        else:
            self.colours.load_from_data(style.encode())
        if self.ticks == 1:
            self.widgets[button.id].get_style_context().add_provider(self.colours, Gtk.STYLE_PROVIDER_PRIORITY_USER)

    def set_open(self, popover: Spec, is_open: bool) -> None:
        if is_open:
            self.widgets[popover.id].popup()
        else:
            self.widgets[popover.id].popdown()
            # GTK 4.8 can leave the focus in the closed popover, and then drops every key.
            self.widgets[popover.parent].grab_focus()


Gtk.init()
renderer = Gtk4()
GLib.io_add_watch(renderer.socket.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN, lambda *_: renderer.receive())
GLib.timeout_add(TICK_MS, renderer.tick)
GLib.MainLoop().run()
