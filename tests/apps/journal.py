"""What the testbed programs and the game have in common: their record of what they received.

A testbed is one window of 600x400, the same in every toolkit. From the top: a text view of 200 pixels, a coloured pad
of 150 that logs pointer events, and a row of six cells: menu, dialog, move, resize, drag and drop.
"""

import os
import sys

NAME = sys.argv[1]
WIDTH, HEIGHT = 600, 400
PAD_HEIGHT, CELL_HEIGHT = 150, 50
PAD_COLOUR = "#12a4f6"
ITEM_COLOUR = "#e0218a"
PAYLOAD = "dragged é"


def log(*words: object) -> None:
    with open(f"{NAME}.log", "a", encoding="utf-8") as file:
        file.write(" ".join(map(str, words)) + "\n")


def log_scroll(right: float, down: float) -> None:
    if down:
        log("scroll", "down" if down > 0 else "up")
    if right:
        log("scroll", "right" if right > 0 else "left")


def save_text(text: str) -> None:
    with open(f"{NAME}.new", "w", encoding="utf-8") as draft:
        draft.write(text)
    os.replace(f"{NAME}.new", f"{NAME}.txt")
