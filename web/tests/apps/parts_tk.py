"""Tk widgets in which the place of a click matters. Pressing "Leave" logs their contents, and ends it at once."""

import os
import sys
import tkinter as tk


def leave(_):
    with open(sys.argv[1], "a") as file:
        print(repr(letter.get("1.0", "end")), copies.get(), volume.get(), places.curselection(), file=file)
    os._exit(0)


root = tk.Tk()
root.title("Parts")
root.option_add("*Font", "{DejaVu Sans} 11")
letter = tk.Text(root, width=30, height=3)
letter.insert("1.0", "Dear customer thanks")
copies, volume = tk.Spinbox(root, from_=1, to=9), tk.Scale(root, orient="horizontal", showvalue=False, length=200)
places = tk.Listbox(root, height=4, listvariable=tk.StringVar(value="Amber Birch Cedar Delta"), exportselection=False)
letter.grid(columnspan=2, padx=12, pady=8)
for row, (label, field) in enumerate({"Copies:": copies, "Volume:": volume, "Places:": places}.items(), 1):
    tk.Label(root, text=label).grid(row=row, column=0, padx=12, pady=8, sticky="nw")
    field.grid(row=row, column=1, padx=12, pady=8, sticky="ew")
last = tk.Label(root, text="Leave")
last.grid(pady=8)
last.bind("<Button-1>", leave)
root.mainloop()
