"""Menus that behave as FLTK's do, beside a palette, in Tk. It prints what happens.

A submenu opens under the pointer, a click on any item closes every menu, and Escape with no menu open ends the program.
"""

import tkinter as tk

root = tk.Tk()
root.title("Form")
root.geometry("400x300")
root.option_add("*Font", ("DejaVu Sans", 12))
popups = []


def popup(x, y, texts):
    window = tk.Toplevel(borderwidth=1, relief="solid")
    window.overrideredirect(True)
    window.geometry(f"+{x}+{y}")
    popups.append(window)
    labels = [tk.Label(window, text=text, padx=20, pady=6) for text in texts]
    for label in labels:
        label.pack(fill="x")
    return labels


def choose(text):
    while popups:
        popups.pop().destroy()
    print("chose", text, flush=True)
    root.after(1500, lambda: popup(root.winfo_rootx() + 200, root.winfo_rooty() + 200, ["A hint"]))


def open_menu(x, y, items):
    for label, submenu in zip(popup(x, y, items), items.values(), strict=True):
        label.bind("<ButtonRelease-1>", lambda at: choose(at.widget["text"]))
        if submenu:
            label.bind("<Enter>", lambda at, submenu=submenu: open_submenu(at.widget, submenu))


def open_submenu(parent, items):
    open_menu(parent.winfo_rootx() + parent.winfo_width(), parent.winfo_rooty(), items)


title = tk.Label(text="Insert", padx=10)
title.pack(anchor="w")
MENU = {"Shape": {"Circle": None}, "Picture": None}
title.bind("<Button-1>", lambda _: open_menu(title.winfo_rootx(), title.winfo_rooty() + 30, MENU))
root.bind("<Escape>", lambda _: root.destroy())
tk.Label(root, text="Ready").pack(side="bottom")
palette = tk.Toplevel()
palette.title("Palette")
palette.geometry("150x80+10+40")
palette.transient(root)
root.mainloop()
