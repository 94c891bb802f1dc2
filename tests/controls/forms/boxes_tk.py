"""Close radio buttons, a check box, and a list that is drawn inside the window, in Tk. It prints what happens."""

import tkinter as tk
from tkinter import ttk


def variable(name, value):
    made = tk.StringVar(value=value)
    made.trace_add("write", lambda *_: print(name, made.get(), flush=True))
    return made


def row():
    frame = ttk.Frame()
    frame.pack(fill="x", padx=10, pady=6)
    return frame


root = tk.Tk()
root.title("Form")
root.geometry("460x400")
root.option_add("*Font", ("DejaVu Sans", 11))
ttk.Style().configure(".", font=("DejaVu Sans", 11))
update, source, name = variable("update", "Daily"), variable("source", "name"), variable("name", "")
backups, climate = variable("backups", "0"), variable("climate", "Temperate")

choices = row()
ttk.Label(choices, text="Look for updates:").pack(side="left")
for text in ["Daily", "Never", "On request"]:
    ttk.Radiobutton(choices, text=text, value=text, variable=update).pack(side="left")
named = row()
ttk.Radiobutton(named, text="Name", value="name", variable=source).pack(side="left")
ttk.Entry(named, textvariable=name).pack(side="left")
tk.Checkbutton(row(), text="Backups", variable=backups).pack(side="left")
styles, bold, italic = row(), tk.IntVar(value=1), tk.IntVar(value=0)
for text, state in [("Bold:", bold), ("Italic:", italic)]:
    ttk.Label(styles, text=text).pack(side="left")
    tk.Checkbutton(styles, variable=state, padx=0).pack(side="left", padx=(14, 0))
port = row()
ttk.Label(port, text="Port").pack(side="left")
tk.Entry(port, state="disabled", disabledbackground="white", takefocus=False).pack(side="left", padx=20)

drop_down = row()
ttk.Label(drop_down, text="Climate").pack(side="left")
box = tk.Label(drop_down, textvariable=climate, background="white", relief="solid", borderwidth=1, width=16, pady=3)
box.pack(side="left", padx=20)
items = tk.Listbox(height=4)
items.insert("end", "Temperate", "Arctic", "Desert", "Tropical")
box.bind("<Button-1>", lambda _: items.place(in_=box, rely=1, relwidth=1))
items.bind("<<ListboxSelect>>", lambda _: (climate.set(items.selection_get()), items.place_forget()))
root.mainloop()
