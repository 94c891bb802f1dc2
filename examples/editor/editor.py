"""A small Tk editor that saves one line to note.txt in the home."""

import tkinter as tk
from pathlib import Path

root = tk.Tk()
root.title("Editor")
root.option_add("*Font", ("DejaVu Sans", 12))
note = tk.Entry(root, width=40)
status = tk.Label(root, text="Not written yet")


def save() -> None:
    Path("~/note.txt").expanduser().write_text(note.get(), encoding="utf-8")
    status.config(text="Your note is stored")


def leave() -> None:
    root.destroy()


for widget in (note, status, tk.Button(root, text="Save", command=save), tk.Button(root, text="Quit", command=leave)):
    widget.pack(padx=20, pady=10)
note.focus_force()
root.mainloop()
