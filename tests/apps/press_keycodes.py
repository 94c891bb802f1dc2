"""Presses keys through XTEST, in whatever layout the X server has. Each argument is keycodes joined by +."""

import sys

from Xlib import X
from Xlib.display import Display
from Xlib.ext.xtest import fake_input

display = Display()
for combo in sys.argv[1:]:
    codes = [int(code) for code in combo.split("+")]
    for code in codes:
        fake_input(display, X.KeyPress, code)
    for code in reversed(codes):
        fake_input(display, X.KeyRelease, code)
    display.sync()
