"""The field in plain X11. It draws nothing, and asks for the keymap as it handles each key.

With the argument `polls` it is never idle, as a game is. With `pings` it answers pings, and has the action `busy`: from
then on it works for MS after each answer, and if a key has come meanwhile, it opens a dialog that takes that key.
With `stamps` it sets its user time as it reads each key, and has the action `ahead`: a dialog opens just before it
reads the next one.
"""

import ctypes
import select
import sys
import time

from Xlib import XK, X, Xatom, display
from Xlib.protocol.rq import Event

from field import DIALOG_TITLE, NAP_S, PILCROW, TITLE, Field

xkb = ctypes.CDLL("libxkbcommon.so.0")


class XlibField(Field):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.busy_ms = 0
        self.opens_ahead = False
        self.x = display.Display()
        self.root = self.x.screen().root
        self.ping = self.x.intern_atom("_NET_WM_PING")
        self.user_time = self.x.intern_atom("_NET_WM_USER_TIME")
        self.windows: list[display.drawable.Window] = []
        self.open_window(TITLE)

    def open_window(self, title: str) -> None:
        window = self.root.create_window(
            0, 0, 300, 80, 0, X.CopyFromParent, background_pixel=0xFFFFFF, event_mask=X.KeyPressMask
        )
        window.set_wm_name(title)
        window.set_wm_protocols([self.ping] if "pings" in sys.argv else [])
        window.map()
        self.x.flush()
        self.windows.append(window)

    def reset(self) -> None:
        while len(self.windows) > 1:
            self.windows.pop().destroy()
        self.windows[0].map()
        self.x.sync()
        self.text, self.busy_ms = "", 0

    def hide(self) -> None:
        self.windows[0].unmap()
        self.x.flush()

    def open_dialog(self, is_modal: bool) -> None:
        self.open_window(DIALOG_TITLE)

    def act(self, action: str, stall_ms: int) -> None:
        if action == "busy":
            self.busy_ms = stall_ms
        elif action == "ahead":
            self.opens_ahead = True
        else:
            super().act(action, stall_ms)

    def handle(self, event: Event) -> None:
        if event.type == X.KeyPress and "stamps" in sys.argv:
            if self.opens_ahead:
                self.opens_ahead = False
                self.open_dialog(is_modal=True)
            self.windows[0].change_property(self.user_time, Xatom.CARDINAL, 32, [event.time])
            self.x.flush()
        if event.type == X.KeyPress and len(self.windows) == 1:
            plain, shifted = self.x.get_keyboard_mapping(event.detail, 1)[0][:2]
            symbol = shifted if event.state & X.ShiftMask and shifted else plain
            if code := ord(PILCROW) if symbol == XK.XK_Return else xkb.xkb_keysym_to_utf32(symbol):
                self.text += chr(code)
                self.changed(self.text)
        elif event.type == X.ClientMessage and event.data[1][0] == self.ping:
            event.window = self.root
            self.root.send_event(event, X.SubstructureNotifyMask | X.SubstructureRedirectMask)
            self.x.flush()
            self.act("spin", self.busy_ms)
            if self.busy_ms and self.x.pending_events() and self.x.display.event_queue[0].type == X.KeyPress:
                self.open_dialog(is_modal=True)

    def run(self) -> None:
        is_polling = "polls" in sys.argv
        while True:
            while self.x.pending_events():
                self.handle(self.x.next_event())
            if is_polling:
                time.sleep(NAP_S)
            readable = select.select([self.x, self.socket], [], [], 0 if is_polling else None)[0]
            # Input comes first, so that an answer follows all the keys that were sent before its command.
            if readable == [self.socket]:
                self.receive()


XlibField().run()
