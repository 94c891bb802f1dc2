"""Closing, killing, threads, Ctrl-C and cancellation."""

import asyncio
import os
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import diorama
from support import PAD, TIMEOUT, TIMEOUT_S, Pad, Processes, descendants, keys

HOLD_MS = 60_000


def interpreter(code):
    """In a process group of its own, as a shell would start it."""
    command = [sys.executable, "-u", "-W", "error", "-c", "import diorama, os, sys\n" + textwrap.dedent(code)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes)


OPEN_AND_WAIT = """
    display = diorama.open("sleep", "1000", shell="wayland")
    print(display.home)
    sys.stdin.readline()
"""


def test_a_killed_interpreter_leaves_nothing_behind():
    with interpreter(OPEN_AND_WAIT) as child:
        home, processes = child.stdout.readline().strip(), Processes(child.pid)
        assert Path(home).is_dir()
        child.kill()
    processes.assert_ended()
    assert not Path(home).exists()


def test_an_interpreter_that_forgets_to_close_ends_after_its_display():
    with interpreter(OPEN_AND_WAIT) as child:
        home, processes = child.stdout.readline().strip(), Processes(child.pid)
        assert child.communicate("\n", TIMEOUT_S) == ("", "")
    processes.assert_ended(within_s=0)
    assert not Path(home).exists()


def test_a_forked_child_neither_uses_the_display_nor_keeps_it_open():
    code = """
        import warnings
        warnings.filterwarnings("ignore", ".*multi-threaded")
        display = diorama.open("sleep", "1000", shell="wayland")
        print(display.home)
        sys.stdin.readline()
        if os.fork() == 0:
            try:
                display.windows()
            except diorama.Error as error:
                print(error)
        sys.stdin.readline()
    """
    with interpreter(code) as child:
        home, processes = child.stdout.readline().strip(), Processes(child.pid)
        print(file=child.stdin, flush=True)
        assert "belongs to the parent" in child.stdout.readline()
        child.kill()
        processes.assert_ended()
        assert not Path(home).exists()


def test_ctrl_c_cancels_the_call_releases_its_key_and_keeps_the_display():
    code = f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with diorama.open(*{PAD}, id="interrupted", shell="wayland", width=320, height=240) as display:
            display.wait_for_window(**{TIMEOUT})
            print("ready")
            try:
                display.key("a", hold_ms={HOLD_MS}, **{TIMEOUT})
            except KeyboardInterrupt:
                print("interrupted", display.type("b").typed)
            sys.stdin.readline()
    """
    with interpreter(code) as child:
        assert child.stdout.readline() == "ready\n"
        with diorama.attach("interrupted") as display:
            display.wait(output="^down a$", **TIMEOUT)
            os.killpg(child.pid, signal.SIGINT)
            assert child.stdout.readline() == "interrupted 1\n"
            assert Pad(display).received() == keys("a", "b")
        assert child.communicate("\n", TIMEOUT_S) == ("", "")


def test_cancelling_a_task_releases_its_key(pad):
    async def main():
        async with diorama.aio.attach("pad") as display:
            holding = asyncio.create_task(display.key("q", hold_ms=HOLD_MS, **TIMEOUT))
            await display.wait(output="^down q$", **TIMEOUT)
            holding.cancel()
            with pytest.raises(asyncio.CancelledError):
                await holding
            await display.type("b")

    asyncio.run(main())
    assert pad.received() == keys("q", "b")


def test_cancelling_an_opening_leaves_nothing():
    async def main():
        opening = asyncio.ensure_future(diorama.aio.open("sleep", "1000"))
        while set(descendants(os.getpid())) <= before:
            await asyncio.sleep(0)
        opening.cancel()
        with pytest.raises(asyncio.CancelledError):
            await opening

    before = set(descendants(os.getpid()))
    asyncio.run(main())
    assert set(descendants(os.getpid())) <= before


def test_threads_get_their_own_answers_while_another_waits(pad):
    def width(wanted):
        return pad.display.screenshot(x=0, y=0, width=wanted, height=10).width

    with ThreadPoolExecutor(8) as threads:
        waiting = threads.submit(pad.display.wait, output="^down z$", **TIMEOUT)
        assert list(threads.map(width, range(1, 200))) == list(range(1, 200))
        assert not waiting.done()
        pad.display.type("z")
        assert waiting.result().match.text == "down z"


@pytest.mark.parametrize(("ending", "message"), [("close", "closed|no display"), ("kill", "signal 9")])
def test_the_end_of_the_display_ends_calls_under_way_and_later_ones(ending, message):
    async def main():
        before = set(descendants(os.getpid()))
        async with diorama.aio.open(shell="wayland") as display:
            server = next(pid for pid in descendants(os.getpid()) if pid not in before)
            waiting = asyncio.create_task(display.wait_for_window(**TIMEOUT))
            await display.windows()
            await display.close() if ending == "close" else os.kill(server, signal.SIGKILL)
            for call in (waiting, display.windows()):
                with pytest.raises(diorama.Error, match=message) as raised:
                    await call
                assert raised.value.code == "no_display"

    asyncio.run(main())


def test_a_display_that_cannot_open_leaves_no_process():
    before = set(descendants(os.getpid()))
    with pytest.raises(diorama.Error, match="no-such-app") as raised:
        diorama.open("no-such-app", shell="wayland")
    assert raised.value.code == "launch_failed" and set(descendants(os.getpid())) <= before
