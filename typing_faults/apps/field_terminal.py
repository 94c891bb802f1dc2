"""The field as a terminal's program. It has no windows of its own."""

import codecs
import os
import select
import tty

from field import PILCROW, Field


class TerminalField(Field):
    text = ""

    def reset(self) -> None:
        self.text = ""

    def hide(self) -> None:
        raise NotImplementedError

    def open_dialog(self, is_modal: bool) -> None:
        raise NotImplementedError

    def run(self) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")()
        while True:
            # Input comes first, so that an answer follows all that the terminal has passed on.
            if 0 not in select.select([0, self.socket.fileno()], [], [])[0]:
                self.receive()
            elif data := os.read(0, 1 << 16):
                self.text += decoder.decode(data).replace("\r", PILCROW)
                self.changed(self.text)
            else:
                return


tty.setraw(0)
TerminalField().run()
