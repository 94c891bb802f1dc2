"""Two fields in Tk whose only labels are their grey hints. It prints what they hold."""

import tkinter

root = tkinter.Tk()
root.title("Form")


def add_field(hint):
    text = tkinter.StringVar(value=hint)
    entry = tkinter.Entry(root, textvariable=text, fg="#808080", bg="white", font=("DejaVu Sans", 11))
    entry.pack(side="left", padx=8, pady=20)
    entry.bind("<Key>", lambda _: entry.config(fg="black"))
    text.trace_add("write", lambda *_: print(f"{hint}: {text.get()}", flush=True))


add_field("Find pattern")
add_field("Replace pattern")
root.mainloop()
