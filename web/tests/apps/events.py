"""A red window that turns green at a click. It appends the input that it gets to the file in its first argument."""

import sys
import tkinter as tk


def log(*words):
    with open(sys.argv[1], "a") as file:
        print(*words, file=file)


def pressed(event):
    log("press", event.num, event.x_root, event.y_root)
    root.configure(background="#00ff00")


root = tk.Tk()
root.title(sys.argv[2] if len(sys.argv) > 2 else "Events")
root.geometry("400x300")
root.configure(background="#ff0000")
root.bind("<ButtonPress>", pressed)
root.bind("<ButtonRelease>", lambda event: log("release", event.num))
root.bind("<B1-Motion>", lambda _: log("dragged"))
root.bind("<KeyPress>", lambda event: log("down", event.char if event.char > " " else event.keysym))
root.bind("<KeyRelease>", lambda event: log("up", event.keysym))
root.mainloop()
