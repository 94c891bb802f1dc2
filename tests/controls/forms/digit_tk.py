"""A field in Tk that is hardly wider than a check box. It prints what it holds."""

import tkinter

root = tkinter.Tk()
root.title("Form")
text = tkinter.StringVar(value="3")
text.trace_add("write", lambda *_: print(f"Digits {text.get()}", flush=True))
tkinter.Label(root, text="Decimal places:", font=("DejaVu Sans", 11)).pack(side="left", padx=8, pady=20)
box = tkinter.Frame(root, width=26, height=22)
box.pack(side="left", padx=(0, 80))
tkinter.Entry(box, textvariable=text, bg="white", bd=0, highlightthickness=0).place(relwidth=1, relheight=1)
root.mainloop()
