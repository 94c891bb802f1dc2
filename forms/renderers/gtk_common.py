"""What GTK 3 and GTK 4 draw alike. Import it once the version has been required."""

from abc import abstractmethod
from typing import Any

from gi.repository import GLib, Gtk

from renderer import TICK_MS, Renderer, Spec


class GtkRenderer(Renderer):
    def __init__(self) -> None:
        super().__init__()
        self.widgets: dict[int, Any] = {}
        # Where the children of a widget go.
        self.insides: dict[int, Any] = {}
        self.colours = Gtk.CssProvider()

    @abstractmethod
    def create_window(self, spec: Spec) -> Any: ...  # noqa: ANN401

    @abstractmethod
    def create_button(self, spec: Spec) -> Any: ...  # noqa: ANN401

    @abstractmethod
    def create_field(self, spec: Spec) -> Any: ...  # noqa: ANN401

    @abstractmethod
    def create_other(self, spec: Spec) -> Any: ...  # noqa: ANN401

    def create(self, spec: Spec) -> Any:  # noqa: ANN401
        match spec.kind:
            case "window" | "dialog":
                widget = self.create_window(spec)
                if spec.kind == "dialog":
                    widget.set_transient_for(self.widgets[spec.parent])
                    widget.set_modal(True)
            case "label" | "caption":
                widget = Gtk.Label(label=spec.text, xalign=0 if spec.kind == "label" else 0.5)
            case "button" | "checkbox":
                widget = self.create_button(spec)
            case "field":
                widget = self.create_field(spec)
                widget.connect("changed", lambda it: self.send("edit", spec.id, it.get_text()))
                if spec.text:
                    self.widgets[int(spec.text)].set_mnemonic_widget(widget)
            case "group":
                widget = Gtk.Frame(label=spec.text, child=self.inside(spec))
            case _:
                widget = self.create_other(spec)
        self.widgets[spec.id] = widget
        return widget

    def place(self, spec: Spec) -> None:
        if spec.kind not in ("window", "dialog", "popover"):
            self.widgets[spec.id].set_size_request(spec.width, spec.height)
            self.insides[spec.parent].put(self.widgets[spec.id], spec.x, spec.y)

    def inside(self, spec: Spec) -> Any:  # noqa: ANN401
        self.insides[spec.id] = Gtk.Fixed()
        return self.insides[spec.id]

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

    def add_to_main_loop(self) -> None:
        GLib.io_add_watch(self.socket.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN, lambda *_: self.receive())
        GLib.timeout_add(TICK_MS, self.tick)
