"""The pytest plugin, in suites of its own."""

import json
import os
import textwrap
from pathlib import Path

import pytest

from support import PAD, TIMEOUT, descendants, size_of

PRELUDE = f"""import asyncio, pytest

def pad(diorama):
    display = diorama.open(*{PAD}, shell="wayland", width=320, height=240)
    display.wait_for_window(**{TIMEOUT})
    return display
"""


@pytest.fixture
def run(pytester, monkeypatch):
    """Runs pytest with only the plugins that are named, since the source has no entry point."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("COLUMNS", "300")

    def run(*arguments, source=None):
        if source:
            pytester.path.joinpath("test_app.py").write_text(PRELUDE + textwrap.dedent(source))
        return pytester.runpytest_subprocess("-p", "pytest_diorama", *arguments)

    return run


def results(folder="out"):
    return json.loads(Path(folder, "results.json").read_text())


def by_name(folder="out"):
    return {test["name"]: test for test in results(folder)["tests"]}


def test_a_suite_that_does_not_use_it_loads_and_writes_nothing(run, pytester):
    source = """
        import sys

        def test_alone(request):
            assert [name for name in sys.modules if "diorama" in name] == ["pytest_diorama"]
            assert not request.config.pluginmanager.has_plugin("diorama-verdict")

        def test_failing():
            assert False
    """
    outcome = run("-p", "no:cacheprovider", source=source)
    outcome.assert_outcomes(passed=1, failed=1, warnings=0)
    assert "diorama" not in outcome.stdout.str().lower()
    assert not list(pytester.path.glob("diorama*"))


def test_a_failure_shows_the_diagnosis_and_keeps_a_report_until_the_test_passes(run, pytester):
    source = """
        def test_typo(diorama):
            display = pad(diorama)
            display.wait(text="Ready", timeout_ms=120_000)
            display.click("Reddish", timeout_ms=0)

        def test_closed_before(diorama):
            with diorama.open(shell="wayland", width=100, height=100), diorama.open(shell="wayland", width=200):
                pass
            assert 1 == 2

        def test_async(diorama):
            async def main():
                async with diorama.aio.open(shell="wayland", width=300) as display:
                    await display.expect(window="Nothing", timeout_ms=0)
            asyncio.run(main())

        @pytest.mark.xfail
        def test_known(diorama):
            diorama.open(shell="wayland").expect(window="Nothing", timeout_ms=0)

        def test_errors_by_the_fixture(diorama):
            with pytest.raises(diorama.Error):
                diorama.open(shell="wayland").focus("Nothing", timeout_ms=0)
    """
    before = set(descendants(os.getpid()))
    outcome = run(source=source)
    outcome.assert_outcomes(failed=3, xfailed=1, passed=1)
    outcome.stdout.fnmatch_lines(
        [
            '>*display.click("Reddish"*',
            'E*diorama.Error: *"Reddish"*reads: "Ready"*',
            "test_app.py:*: Error",
            "Report: *diorama-results/test_typo-*/report.html",
        ]
    )
    assert "diorama/" not in outcome.stdout.str() and set(descendants(os.getpid())) <= before
    kept = {folder.name.partition("-")[0]: folder for folder in Path("diorama-results").iterdir()}
    sizes = {name: sorted(size_of(it.read_bytes()) for it in folder.glob("*.png")) for name, folder in kept.items()}
    assert sizes == {
        "test_typo": [(320, 240)],
        "test_closed_before": [(100, 100), (200, 800)],
        "test_async": [(300, 800)],
    }
    assert "Reddish" in (kept["test_typo"] / "report.html").read_text()

    run(source="def test_typo(diorama): pass").assert_outcomes(passed=1)
    assert not kept["test_typo"].exists() and kept["test_async"].exists()


def test_a_crash_fails_the_test_unless_it_is_expected(run):
    source = """
        def crash(diorama):
            display = diorama.open(shell="wayland")
            display.launch("sh", "-c", "ulimit -c 0; echo last words; kill -SEGV $$")
            return display

        def test_late(diorama):
            pad(diorama).key("F11", settle_ms=0)

        def test_before_closing(diorama):
            with crash(diorama):
                pass

        def test_before_stopping(diorama):
            crash(diorama).app_stop("a1")

        def test_before_display_close(diorama):
            crash(diorama).display_close()

        def test_swallowed(diorama):
            with pytest.raises(diorama.Error):
                crash(diorama).wait_for_window()

        def test_only_the_last_is_expected(diorama):
            display = crash(diorama)
            display.wait(exit="a1")
            display.launch("true")
            display.expect(exit_code=0)

        def test_expected(diorama):
            crash(diorama).expect(exit_code=139)

        def test_allowed(diorama):
            diorama.allow_crash()
            crash(diorama).wait(exit="a1")
    """
    # The watch ends with the crash, so only a failing test waits it out.
    outcome = run("--diorama-output=out", "-o", "diorama_crash_watch_ms=120000", source=source)
    outcome.assert_outcomes(failed=6, passed=2)
    for name, test in by_name().items():
        if name not in ("test_expected", "test_allowed"):
            assert "SIGSEGV" in test["message"] and "last words" in test["message"], test
    assert "Pad" in Path("out", by_name()["test_late"]["report"]).read_text()


def test_baselines_are_written_only_with_the_flag(run):
    source = """
        def test_screen(diorama):
            display = diorama.open(shell="wayland", width=100, height=100)
            display.expect(screenshot="one.png", timeout_ms=0)
            display.batch([{"tool": "expect", "args": {"screenshot": "two.png"}}], timeout_ms=0)
    """
    run(source=source).assert_outcomes(failed=1)
    assert not Path("one.png").exists()
    run("--diorama-update").assert_outcomes(passed=1)
    assert size_of(Path("one.png").read_bytes()) == size_of(Path("two.png").read_bytes()) == (100, 100)
    run().assert_outcomes(passed=1)


MIXED = """
    @pytest.fixture
    def broken():
        raise RuntimeError("no set-up")

    def test_passes(): print("said")
    def test_fails(diorama):
        diorama.open(shell="wayland").expect(window="Nothing", timeout_ms=0)
    def test_errs(broken): pass
    def test_skips(): pytest.skip("not today")
    def test_unwanted(): pass
    @pytest.mark.xfail(reason="known")
    def test_known(): assert False
"""


def test_shards_share_the_selection_with_and_without_xdist(run):
    run("-k", "not unwanted", "--diorama-shard=1/2", "--diorama-output=out/1", source=MIXED)
    run("-k", "not unwanted", "--diorama-shard=2/2", "--diorama-output=out/2", "-p", "xdist", "-n", "2")
    first, second = results("out/1"), results("out/2")
    assert first["fingerprint"] == second["fingerprint"] and first["total"] == second["total"] == 5
    assert not first["interrupted"] and not second["interrupted"]
    found = [(test["number"], test["name"], test["status"]) for test in first["tests"] + second["tests"]]
    assert found == [
        (1, "test_passes", "passed"),
        (3, "test_errs", "error"),
        (5, "test_known", "skipped"),
        (2, "test_fails", "failed"),
        (4, "test_skips", "skipped"),
    ]
    failed = second["tests"][0]
    assert "Nothing" in Path("test_app.py").read_text().splitlines()[failed["line"] - 1] and failed["code"] == "failed"
    assert [Path("out/2", name).is_file() for name in (failed["report"], *failed["attachments"])] == [True, True]
    assert first["tests"][0]["log"] == "said\n"


def test_a_run_that_is_cut_short_says_so(run):
    assert run("-x", "--diorama-output=out", source=MIXED).ret == 1
    assert results()["interrupted"] and len(results()["tests"]) == 6
    assert by_name()["test_errs"]["message"] == "It was never started."
    assert run("--diorama-output=out", source="import no_such_module").ret == 2 and results()["interrupted"]
    run("--diorama-output=out", source="import os\ndef test_killed(): os._exit(0)")
    assert not Path("out/results.json").exists()
    run("--diorama-output=out", source="def test_passes(): pass")
    Path("conftest.py").write_text("import no_such_module")
    assert run("--diorama-output=out").ret != 0 and not Path("out/results.json").exists()


def test_shards_of_different_code_are_told_apart(run):
    for number in (1, 2):
        run(f"--diorama-shard={number}/2", f"--diorama-output=out/{number}", source=f"def test_it(): assert {number}")
    assert results("out/1")["fingerprint"] != results("out/2")["fingerprint"]


def test_a_secret_that_a_crashing_app_prints_is_hidden(run):
    source = """
        def test_leaky(diorama):
            display = diorama.open(shell="wayland")
            secret = "Xq7-" + "walrus"
            with pytest.raises(diorama.Error):
                display.type(secret, secret=True)
            display.launch("sh", "-c", f"ulimit -c 0; echo {secret}; kill -SEGV $$")
    """
    outcome = run("--diorama-output=out", "-o", "diorama_crash_watch_ms=120000", source=source)
    assert "SIGSEGV" in by_name()["test_leaky"]["message"]
    assert "Xq7-walrus" not in outcome.stdout.str() + Path("out/results.json").read_text()


def test_an_empty_shard_passes_and_a_wrong_one_is_refused(run):
    assert run("--diorama-shard=2/2", "--diorama-output=out", source="def test_one(): pass").ret == 0
    assert (results()["tests"], results()["total"], results()["interrupted"]) == ([], 1, False)
    assert run("--diorama-shard=0/2").ret == pytest.ExitCode.USAGE_ERROR
