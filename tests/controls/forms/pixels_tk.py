"""An option menu, a long label, a context menu and a pointer that it draws itself, in Tk. It prints what happens."""

import tkinter as tk


def report(*words):
    print(*words, flush=True)


def variable(name, value):
    made = tk.StringVar(value=value)
    made.trace_add("write", lambda *_: report(name, made.get()))
    return made


root = tk.Tk()
root.title("Form")
root.option_add("*Font", ("DejaVu Sans", 12))
paper, indent = variable("paper", "Letter"), variable("indent", "")
tk.Label(text="Paper").grid(row=0, column=0, sticky="w", padx=10, pady=60)
tk.OptionMenu(root, paper, "Legal", "Letter", "Tabloid", "Folio").grid(row=0, column=1, sticky="ew", padx=10)
tk.Label(text="Indent spaces (four is standard)").grid(row=1, column=0, sticky="w", padx=10)
tk.Entry(textvariable=indent).grid(row=1, column=1, padx=10)

canvas = tk.Canvas(height=120, background="white")
canvas.grid(row=2, columnspan=2, sticky="ew")
label = canvas.create_text(150, 50, text="Game Options", font=("DejaVu Sans", 14))
arrow = canvas.create_polygon(0, 0, 0, 26, 20, 18, fill="black")
canvas.bind("<Motion>", lambda at: canvas.coords(arrow, at.x, at.y, at.x, at.y + 26, at.x + 20, at.y + 18))
canvas.bind("<Button-1>", lambda at: report("hit", label in canvas.find_overlapping(at.x, at.y, at.x, at.y)))

menu = tk.Menu(tearoff=False)
submenu = tk.Menu(menu, tearoff=False)
submenu.add_command(label="Folder", command=lambda: report("new folder"))
menu.add_cascade(label="Create", menu=submenu)
root.bind("<ButtonRelease-3>", lambda at: menu.tk_popup(at.x_root + 5, at.y_root + 5))
root.mainloop()
