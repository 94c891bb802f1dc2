"""A drop-down list whose grab keeps a press from the button beside it, in Tk."""

import tkinter as tk
from tkinter import ttk

window = tk.Tk()
window.title("Form")
box = ttk.Combobox(values=["Letter", "Legal", "Tabloid"], state="readonly")
box.set("Letter")
box.pack(side="left", padx=20, pady=60)
ttk.Button(text="Print", command=lambda: print("printed", flush=True)).pack(side="left", padx=20)
window.mainloop()
