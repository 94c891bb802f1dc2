"""Repeated labels, a label with a unit, a disabled field and a long drop-down, in Tk. It prints what is set."""

import tkinter as tk
from tkinter import ttk

MONTHS = "January February March April May June July August September October November December".split()

root = tk.Tk()
root.title("Form")
root.option_add("*Font", ("DejaVu Sans", 12))
fields = {
    "Month:": ttk.Combobox(state="readonly", values=MONTHS, height=4),
    "Find:": tk.Entry(),
    "Angle (°):": tk.Entry(),
    "Player:": tk.Entry(),
    "Player": tk.Entry(),
    "Proxy:": tk.Entry(state="disabled"),
}
fields["Month:"].set("June")
for row, (text, field) in enumerate(fields.items()):
    tk.Label(text=text, state="disabled" if text == "Proxy:" else "normal").grid(
        row=row, column=0, sticky="w", padx=10, pady=10
    )
    field.grid(row=row, column=1, padx=40)
tk.Button(text="Find", command=lambda: print("got", ",".join(it.get() for it in fields.values()), flush=True)).grid(
    row=6, column=0
)
tk.Button(text="Clear", width=12).grid(row=6, column=1, pady=60)
root.mainloop()
