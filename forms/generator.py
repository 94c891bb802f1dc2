"""Turns a seed into forms. The same seed gives the same forms in every toolkit."""

from random import Random

import words
from model import WINDOW, Form
from traps import changes, duplicates, hidden, labels

# Kinds alternate, so that a short run meets some of each.
TRAPS = [
    labels.near_equal,
    duplicates.within,
    hidden.scrolled,
    changes.hover,
    labels.absent,
    duplicates.row,
    hidden.popover,
    duplicates.label,
    changes.blocked,
    labels.one_word_more,
    duplicates.sides,
    hidden.modal,
    duplicates.control_id,
    changes.animated,
    labels.case,
    hidden.menu,
    duplicates.nth,
    hidden.overlap,
]


def generate(seed: int, number: int) -> Form:
    """A seed's form of this number, from 1. Each seed starts five traps further on than the one before."""
    random = Random(f"{seed}/{number}")
    trap = TRAPS[(5 * seed + number - 1) % len(TRAPS)]
    form = Form(trap.__name__, random, random.sample(words.LABELS, len(words.LABELS)))
    form.add("window", None, (0, 0, *WINDOW), "Main")
    trap(form)
    return form
