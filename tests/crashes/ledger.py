"""A window whose Save button sends the app a signal. Usage: ledger.py SIGNAL [now|later|on-exit]"""

import os
import resource
import signal
import sys
import tkinter

number = signal.Signals[sys.argv[1]]
when = sys.argv[2] if len(sys.argv) > 2 else "now"
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def die() -> None:
    print("writing the ledger", flush=True)
    os.kill(os.getpid(), number)


root = tkinter.Tk()
root.title("Ledger")
actions = {"now": die, "later": lambda: root.after(500, die), "on-exit": root.destroy}
tkinter.Button(root, text="Save", font=("DejaVu Sans", 14), command=actions[when]).pack(padx=60, pady=30)
root.mainloop()
die()
