"""A small Tk game: hold the Right key until the ball reaches the goal."""

import tkinter as tk

FRAME_MS = 30
STEP = 12
GOAL = 420

root = tk.Tk()
root.title("Ball")
field = tk.Canvas(root, width=480, height=200, background="white")
field.pack()
field.create_rectangle(GOAL, 80, GOAL + 50, 180, fill="green")
ball = field.create_oval(10, 115, 40, 145, fill="red")
message = field.create_text(240, 35, text="Reach the goal", font=("DejaVu Sans", 16))
held: set[str] = set()


def advance() -> None:
    if field.coords(ball)[0] >= GOAL:
        field.itemconfig(message, text="Level complete")
        return
    if "Right" in held:
        field.move(ball, STEP, 0)
    root.after(FRAME_MS, advance)


root.bind("<KeyPress>", lambda event: held.add(event.keysym))
root.bind("<KeyRelease>", lambda event: held.discard(event.keysym))
advance()
root.mainloop()
