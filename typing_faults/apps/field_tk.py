"""The field in Tk. With the argument `hidden` it shows only its dialogs."""

import sys
import tkinter as tk

from field import DIALOG_TITLE, PILCROW, TITLE, Field


class TkField(Field):
    def __init__(self) -> None:
        super().__init__()
        self.is_hidden = "hidden" in sys.argv
        self.root = tk.Tk()
        self.root.title(TITLE)
        self.value = tk.StringVar()
        self.value.trace_add("write", lambda *_: self.changed(self.value.get()))
        self.entry = tk.Entry(self.root, width=60, textvariable=self.value)
        self.entry.pack()
        self.entry.focus()
        self.entry.bind("<Return>", lambda _: self.entry.insert("end", PILCROW))
        self.entry.bind("<Key>", lambda _: self.key_pressed())
        self.dialog: tk.Toplevel | None = None
        self.root.tk.createfilehandler(self.socket, tk.READABLE, lambda *_: self.receive())
        if self.is_hidden:
            self.hide()

    def reset(self) -> None:
        if self.dialog:
            self.dialog.destroy()
            self.dialog = None
        if not self.is_hidden and self.root.state() != "normal":
            self.root.deiconify()
        self.value.set("")
        self.root.update_idletasks()

    def hide(self) -> None:
        self.root.withdraw()

    def open_dialog(self, is_modal: bool) -> None:
        self.dialog = dialog = tk.Toplevel(self.root)
        dialog.title(DIALOG_TITLE)
        if not self.is_hidden:
            dialog.transient(self.root)
        entry = tk.Entry(dialog)
        entry.pack()
        entry.focus()
        if is_modal:
            dialog.bind("<Visibility>", lambda _: dialog.grab_set())


TkField().root.mainloop()
