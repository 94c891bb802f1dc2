"""The calls of a seed: a text, and the fault that meets it. And the verdict on each."""

import os
import random
import string
from dataclasses import dataclass
from enum import Enum, auto

# What a field holds for a Return.
PILCROW = "¶"
ASCII = string.ascii_letters + string.digits + string.punctuation + " " * 10
# Each has more characters than the keyboard has keys to remap.
GREEK_AND_CYRILLIC = "".join(map(chr, [*range(0x3B1, 0x3CA), *range(0x410, 0x450)])) + " " * 10
CJK = "".join(map(chr, range(0x4E00, 0x4F00)))
ALPHABETS = [ASCII, ASCII, GREEK_AND_CYRILLIC, CJK, ASCII + GREEK_AND_CYRILLIC + "éßñ€日本語"]


class When(Enum):
    BEFORE = auto()
    # Inside the handler of one of the characters.
    IN_HANDLER = auto()
    # As soon as the driver has heard of that character, and so at any point of the typing after it.
    LATER = auto()
    # The same for the character before a final Return.
    AT_RETURN = auto()


@dataclass(frozen=True)
class Fault:
    name: str
    # What the app or the driver does.
    action: str
    when: When
    # Whether a person would get the text into the field all the same.
    must_succeed: bool
    weight: int
    # The only apps that have it, unless all do.
    apps: tuple[str, ...] = ()


FAULTS = [
    Fault("none", "none", When.BEFORE, True, 2),
    Fault("sleep", "sleep", When.IN_HANDLER, True, 3),
    Fault("naps", "naps", When.IN_HANDLER, True, 2),
    Fault("spin", "spin", When.IN_HANDLER, True, 1),
    Fault("sleep_later", "sleep", When.LATER, True, 2),
    Fault("sleep_before", "sleep", When.BEFORE, True, 1),
    Fault("stop", "stop", When.LATER, True, 3),
    Fault("abort", "abort", When.IN_HANDLER, False, 1),
    Fault("kill", "kill", When.LATER, False, 1),
    Fault("close", "close", When.IN_HANDLER, False, 1),
    Fault("modal", "modal", When.IN_HANDLER, False, 2),
    Fault("modal_later", "modal", When.LATER, False, 2),
    Fault("modal_before", "modal", When.BEFORE, False, 1),
    Fault("modal_at_return", "modal", When.AT_RETURN, False, 2),
    Fault("popover", "popover", When.IN_HANDLER, False, 2, ("gtk3", "gtk4", "qt")),
    Fault("popover_later", "popover", When.LATER, False, 1, ("gtk3", "gtk4", "qt")),
    Fault("inner", "inner", When.IN_HANDLER, False, 2, ("gtk4",)),
    Fault("inner_later", "inner", When.LATER, False, 1, ("gtk4",)),
    Fault("inner_at_return", "inner", When.AT_RETURN, False, 1, ("gtk4",)),
    Fault("long_naps", "naps", When.IN_HANDLER, True, 1, ("xlib",)),
    Fault("dialog", "dialog", When.IN_HANDLER, False, 2),
    Fault("dialog_later", "dialog", When.LATER, False, 1),
    Fault("dialog_before", "dialog", When.BEFORE, True, 1),
    Fault("focus", "focus", When.LATER, False, 2),
    Fault("layout", "layout", When.LATER, False, 2),
    Fault("layout_before", "layout", When.BEFORE, True, 2),
]
# A text of more characters goes in larger batches, and its app's focus is watched in another way.
LONG_TEXT = 256
# Longer than typing waits for a handler of an app with no ping.
LONG_STALL_MS = 7000
# These need no help from the app, so they can be done to a terminal too.
OUTSIDE_ACTIONS = ("none", "stop", "kill", "focus", "layout")


@dataclass(frozen=True)
class Case:
    text: str
    fault: Fault
    # The fault comes once the field has this many characters.
    at: int
    stall_ms: int
    layout: str
    names_window: bool
    delay_ms: int
    # How long the driver waits between hearing of that character and the fault.
    late_ms: float


def generate(seed: int, app: str, number: int, faults: list[Fault], max_late_ms: int = 0) -> Case:
    rng = random.Random(f"{seed} {app} {number}")
    (fault,) = rng.choices(faults, [fault.weight for fault in faults])
    delay_ms = rng.choice([0] * 9 + [2])
    length = rng.randint(2, 12) if delay_ms or rng.random() < 0.15 else rng.randint(13, 160)
    if not delay_ms and rng.random() < 0.1:
        length += LONG_TEXT
    text = "".join(rng.choices(rng.choice(ALPHABETS), k=length)) + rng.choice(["", "", "", "\n"])
    # A dialog that is open has the focus, so only a call that names the window means the field.
    names_window = rng.random() < 0.5 or (fault.when is When.BEFORE and fault.action in ("modal", "dialog"))
    stall_ms, layout = rng.randint(30, 500), rng.choice(["fr", "de", "ru"])
    at = rng.randint(1, len(text))
    if fault.when is When.AT_RETURN:
        text, at = text.rstrip("\n") + "\n", length
    if fault.name == "long_naps":
        stall_ms = LONG_STALL_MS
    return Case(text, fault, at, stall_ms, layout, names_window, delay_ms, rng.uniform(0, max_late_ms))


class Verdict(Enum):
    EXACT = "exact"
    HONEST = "honest failure"
    NEEDLESS = "needless failure"
    WRONG = "wrong success"
    BROKEN = "run broke off"


def judge(case: Case, failed_with: int | None, received: str) -> Verdict:
    """`failed_with` is the `typed` of a failure, and `received` what the intended field holds."""
    meant = case.text.replace("\n", PILCROW)
    if failed_with is None:
        return Verdict.EXACT if received == meant else Verdict.WRONG
    if failed_with > len(os.path.commonprefix([meant, received])):
        return Verdict.WRONG
    return Verdict.NEEDLESS if case.fault.must_succeed else Verdict.HONEST
