"""A Tk form, which exposes no controls, that prints what happens to it."""

import time
import tkinter as tk

root = tk.Tk()
root.title("Pixels")
root.option_add("*Font", "{DejaVu Sans} 11")


def say(text):
    print(text, flush=True)


def button(parent, label, name=None):
    made = tk.Button(parent, text=label, width=8)
    made.config(command=lambda: say(f"pressed {name or made['text']}"))
    return made


bar = tk.Menu(root)
tools, export = tk.Menu(bar, tearoff=False), tk.Menu(bar, tearoff=False)
bar.add_cascade(label="Tools", menu=tools)
tools.add_command(label="Print", command=lambda: say("chose Tools Print"))
tools.add_cascade(label="Export", menu=export)
export.add_command(label="Print", command=lambda: say("chose Export Print"))
root.config(menu=bar)

for column, title in enumerate(["Billing", "Shipping"]):
    frame = tk.LabelFrame(root, text=title, padx=10, pady=10)
    frame.grid(row=0, column=column, padx=10, pady=10)
    tk.Label(frame, text="City:").grid(row=0, column=0)
    city = tk.Entry(frame, width=14)
    city.insert(0, "Bergen")
    city.grid(row=0, column=1, padx=10)
    button(frame, "Check").grid(row=1, column=1, pady=6)
    frame.winfo_children()[-1].config(command=lambda title=title, city=city: say(f"checked {title} {city.get()}"))

people = tk.Frame(root)
people.grid(row=1, column=0)
for row, name in enumerate(["Martha", "Robert", "Daniel"]):
    label = tk.Label(people, text=name)
    label.grid(row=row, column=0, padx=20)
    label.bind("<ButtonRelease>", lambda event: say(f"dropped {event.widget['text']} on {under(event)['text']}"))
    button(people, "Remove", f"Remove {name}").grid(row=row, column=1, pady=3)

shelves = tk.LabelFrame(root, text="Shelves", padx=10, pady=10)
shelves.grid(row=1, column=1)
numbers = tk.Listbox(shelves, height=10)
numbers.insert(0, *(f"Shelf {number}" for number in range(100, 220)))
numbers.pack()

keep, delete = button(root, "Keep"), button(root, "Delete")
keep.grid(row=2, column=0, pady=10)
delete.grid(row=2, column=1)


def under(event):
    return root.winfo_containing(event.x_root, event.y_root)


def swap():
    keep["text"], delete["text"] = delete["text"], keep["text"]


def swap_when_blocked(_):
    say("blocked")
    time.sleep(1)
    swap()


def swap_on_hover(_):
    keep.bind("<Enter>", lambda _: (keep.unbind("<Enter>"), swap()))
    say("armed")


def copy(text):
    root.clipboard_clear()
    root.clipboard_append(text)


root.bind("<F5>", swap_when_blocked)
root.bind("<F6>", swap_on_hover)
root.bind("<F7>", lambda _: (copy("first"), root.after(500, copy, "second")))
root.mainloop()
