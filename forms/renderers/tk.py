"""Draws forms in Tk, which has no accessibility tree and leaves scaling to the program."""

import sys
import tkinter
from tkinter import font
from typing import Any

from renderer import KEYS, TICK_MS, Renderer, Spec

SCALE = int(sys.argv[2])


class Tk(Renderer):
    def __init__(self) -> None:
        super().__init__()
        self.widgets: dict[int, Any] = {}
        # Where the children of a widget go, if not into the widget itself.
        self.insides: dict[int, Any] = {}
        self.values: list[tkinter.Variable] = []

    def clear(self) -> None:
        # Ends an open menu's grab, and Tk's own record of it.
        root.tk.call("tk::MenuUnpost", "")
        for window in root.winfo_children():
            window.destroy()
        self.widgets.clear()
        self.insides.clear()
        self.values.clear()

    def add(self, spec: Spec) -> None:
        parent = self.insides.get(spec.parent) or self.widgets.get(spec.parent)
        if spec.kind == "item":
            self.widgets[spec.parent].add_command(label=spec.text, command=lambda: self.pressed(spec))
            return
        widget = self.widgets[spec.id] = self.create(spec, parent)
        if spec.kind in ("window", "dialog", "popover"):
            widget.withdraw()
            widget.geometry(f"{spec.width * SCALE}x{spec.height * SCALE}")
        elif spec.kind not in ("bar", "menu"):
            self.move(spec)

    def create(self, spec: Spec, parent: Any) -> Any:  # noqa: ANN401
        widget: Any
        match spec.kind:
            case "window" | "dialog":
                widget = tkinter.Toplevel(root)
                widget.title(spec.text)
            case "label" | "caption":
                widget = tkinter.Label(parent, text=spec.text, anchor="w" if spec.kind == "label" else "center")
            case "button":
                widget = tkinter.Button(parent, text=spec.text, command=lambda: self.pressed(spec))
                widget.bind("<Enter>", lambda _: self.entered(spec))
            case "checkbox":
                self.values.append(ticked := tkinter.BooleanVar())
                widget = tkinter.Checkbutton(parent, text=spec.text, anchor="w", variable=ticked)
                widget.configure(command=lambda: self.pressed(spec))
            case "field":
                self.values.append(value := tkinter.StringVar())
                value.trace_add("write", lambda *_: self.send("edit", spec.id, widget.get()))
                widget = tkinter.Entry(parent, textvariable=value)
                widget.bind("<Button-1>", lambda _: self.pressed(spec))
            case "group":
                widget = tkinter.LabelFrame(parent, text=spec.text)
            case "pane":
                widget = self.create_pane(spec, parent)
            case "popover":
                widget = tkinter.Toplevel(root, borderwidth=1, relief="solid")
                widget.overrideredirect(True)
            case "bar":
                # Tk puts a fixed 10 pixels between the titles. Their borders make up the rest of a gap of 12 * SCALE.
                widget = tkinter.Menu(parent, tearoff=False, activeborderwidth=6 * SCALE - 5)
                parent.configure(menu=widget)
            case _:
                widget = tkinter.Menu(parent, tearoff=False)
                parent.add_cascade(label=spec.text, menu=widget)
        return widget

    def create_pane(self, spec: Spec, parent: tkinter.Misc) -> tkinter.Frame:
        frame = tkinter.Frame(parent, borderwidth=1, relief="sunken")
        canvas = tkinter.Canvas(frame, highlightthickness=0, yscrollincrement=30 * SCALE)
        bar = tkinter.Scrollbar(frame, command=canvas.yview)
        bar.pack(side="right", fill="y")
        canvas.pack(fill="both", expand=True)
        inside = self.insides[spec.id] = tkinter.Frame(canvas)
        canvas.create_window(0, 0, window=inside, anchor="nw")
        canvas.configure(yscrollcommand=bar.set)
        inside.bind("<Configure>", lambda _: canvas.configure(scrollregion=canvas.bbox("all")))

        def turn(event: "tkinter.Event[tkinter.Misc]") -> None:
            if str(event.widget).startswith(str(canvas)):
                canvas.yview_scroll(2 if event.num == 5 else -2, "units")

        parent.bind("<Button-4>", turn)
        parent.bind("<Button-5>", turn)
        return frame

    def show(self, window: Spec) -> None:
        for id_, inside in self.insides.items():
            pane = self.specs[id_]
            inside.configure(width=(pane.width - 30) * SCALE, height=self.content_height(pane) * SCALE)
        widget = self.widgets[window.id]
        if window.kind == "dialog":
            widget.transient(self.widgets[window.parent])
        widget.deiconify()
        widget.wait_visibility()
        if window.kind == "dialog":
            widget.grab_set()

    def set_text(self, button: Spec) -> None:
        self.widgets[button.id].configure(text=button.text)

    def move(self, button: Spec) -> None:
        x, y, width, height = (SCALE * it for it in (button.x, button.y, button.width, button.height))
        self.widgets[button.id].place(x=x, y=y, width=width, height=height)

    def tint(self, button: Spec, colour: str) -> None:
        self.widgets[button.id].configure(background=colour, activebackground=colour)

    def set_open(self, popover: Spec, is_open: bool) -> None:
        widget, opener = self.widgets[popover.id], self.widgets[popover.parent]
        if is_open:
            widget.geometry(f"+{opener.winfo_rootx()}+{opener.winfo_rooty() + opener.winfo_height()}")
            widget.deiconify()
            widget.lift()
        else:
            widget.withdraw()


def tick() -> None:
    renderer.tick()
    root.after(TICK_MS, tick)


root = tkinter.Tk()
root.withdraw()
for name in ("TkDefaultFont", "TkTextFont", "TkMenuFont"):
    font.nametofont(name).configure(size=-13 * SCALE)
renderer = Tk()
for key in KEYS:
    # A menu's own binding ends the handling of any key, before the bindings of `all`.
    for tag in ("all", "Menu"):
        root.bind_class(tag, f"<{key}>", lambda event: renderer.key(event.keysym) and "break")
root.tk.createfilehandler(renderer.socket, tkinter.READABLE, lambda *_: renderer.receive())
tick()
root.mainloop()
