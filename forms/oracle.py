"""Judges a step by what the app logged. Of a reply it uses only whether it was an error, and its code."""

from enum import Enum

from model import Call, Event

# Stands for the code of a call with an argument that the tool does not list. Its real code, `invalid_argument`, is also
# that of a true refusal: of input that would miss its window.
NOT_UNDERSTOOD = "not understood"
# These say that the call was not understood or could not run, so they show nothing about refusing the wrong target.
FAULTS = {NOT_UNDERSTOOD, "internal", "unavailable", "no_display", "launch_failed"}


class Verdict(Enum):
    RIGHT = "right"
    REFUSED = "rightly refused"
    MISSED = "missed"
    WRONG = "wrong press"
    FAULT = "fault"


def effects(events: list[Event], calls: list[Call]) -> list[Event]:
    """Leaves only the last value of a field that was to be filled, since it may be clicked and then typed into."""
    filled = {call.means.id for call in calls if call.means and call.means.kind == "edit"}
    values = {event.id: event for event in events if event.id in filled and event.kind == "edit"}
    return [event for event in events if event.id not in filled] + list(values.values())


def judge(calls: list[Call], error: str | None, events: list[Event]) -> Verdict:
    """`calls` are those that were made. All succeeded, except that the last one gave the code `error`, if any."""
    last = calls[-1]
    happened = effects(events, calls)
    meant = [call.means for call in calls if call.means]
    if error is None:
        return Verdict.RIGHT if happened == meant and not last.must_fail else Verdict.WRONG
    # A call that reports a failure may or may not have pressed its own target.
    if happened not in (meant, [call.means for call in calls[:-1] if call.means]):
        return Verdict.WRONG
    if not last.must_fail:
        return Verdict.MISSED
    return Verdict.FAULT if error in FAULTS else Verdict.REFUSED
