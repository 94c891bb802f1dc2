"""`python -m diorama` is the command, also where pip's folder of programs is not on PATH."""

import os
import signal
import sys

from . import Error, binary

if __name__ == "__main__":
    try:
        program = binary()
    except Error as error:
        sys.exit(error.message)
    # Python ignores these, which the program and its apps would inherit.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])
