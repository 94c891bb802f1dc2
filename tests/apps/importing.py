"""A window with a version in its title, whose text changes some time after a key.

F1 opens a dialog. F2 changes one line of many, and F3 and F4 turn the page, each once a file named after the key
exists.
"""

import pathlib
import tkinter

FONT = ("DejaVu Sans", 13)
FIELDS = ["Name", "Street", "Town", "Country", "Phone", "Account", "Balance", "Currency", "Branch", "Owner", "Notes"]
PAGES = {"F2": [*FIELDS, "Status"], "F3": ["Import finished"], "F4": ["Report printed"]}

root = tkinter.Tk()
root.title("Importer VERSION")
root.geometry("500x400")
page = tkinter.Label(root, text="\n".join(FIELDS), font=FONT, justify="left")
page.pack(anchor="nw", padx=20, pady=20)


def about(_: object) -> None:
    dialog = tkinter.Toplevel(root)
    dialog.title("About Importer VERSION")
    tkinter.Label(dialog, text="Made for testing", font=FONT).pack(padx=40, pady=40)
    dialog.bind("<Escape>", lambda _: dialog.destroy())


def turn_page(key: str) -> None:
    if pathlib.Path(key).exists():
        page.configure(text="\n".join(PAGES[key]))
    else:
        root.after(20, turn_page, key)


root.bind("<F1>", about)
for name in PAGES:
    root.bind(f"<{name}>", lambda event: turn_page(event.keysym))
root.mainloop()
