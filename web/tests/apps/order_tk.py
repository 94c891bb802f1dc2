"""A Tk form, which has no accessibility tree. It appends what is done to it to the file in its first argument."""

import sys
import tkinter as tk


def log(*words):
    with open(sys.argv[1], "a") as file:
        print(*words, file=file)


root = tk.Tk()
root.title("Order")
root.option_add("*Font", "{DejaVu Sans} 11")
bar, file_menu, export = (tk.Menu(root, tearoff=False) for _ in range(3))
for item in ["As text", "As sound"]:
    export.add_command(label=item, command=lambda item=item: log("menu", item))
file_menu.add_command(label="Open", command=lambda: log("menu", "Open"))
file_menu.add_cascade(label="Export", menu=export)
bar.add_cascade(label="File", menu=file_menu)
root.config(menu=bar)

name, code = tk.Entry(root), tk.Entry(root, show="*")
for row, (label, field) in enumerate({"Name:": name, "Code:": code}.items()):
    tk.Label(root, text=label).grid(row=row, column=0, padx=12, pady=8, sticky="w")
    field.grid(row=row, column=1, padx=12)
WORDS = "Amber Birch Cedar Delta Ember Fjord Grove Heath Inlet Jetty Knoll Larch Marsh North Oasis Pearl"
places = tk.Listbox(root, height=5, listvariable=tk.StringVar(value=WORDS), exportselection=False)
places.grid(row=2, column=1, pady=8)
places.bind("<Double-1>", lambda _: log("opened", places.get(places.curselection())))
canvas = tk.Canvas(root, width=300, height=80, background="white")
canvas.grid(row=3, columnspan=2)
for event in ["<ButtonPress-1>", "<ButtonRelease-1>"]:
    canvas.bind(event, lambda it, event=event: log(event, it.x, it.y))
tk.Button(root, text="Send", width=14, command=lambda: log("sent", name.get(), code.get())).grid(
    row=4, column=1, pady=8
)
root.mainloop()
