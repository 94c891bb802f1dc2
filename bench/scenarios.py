"""How long `diorama test --check` takes for a large suite.

usage: scenarios.py DIORAMA
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from metrics import median_of, print_table, timed

FILES = 1000

PART = """\
part: true
steps:
  - wait_for_window: Setup
  - ui_action: {label: Name, value: "${WHO}"}
  - click: I accept the terms
  - click: Next
"""

# NUMBER makes each file's texts and regexes its own, so that no cache serves them.
SCENARIO = r"""
name: Installs NUMBER
tags: [installer]
vars: {DIR: 'C:\Demo NUMBER'}
display: {app: wine, args: [setup.exe]}
steps:
  - include: {file: parts/accept.yaml, vars: {WHO: Ada NUMBER}}
  - if: {text: Already installed NUMBER, steps: [click: Overwrite]}
  - ui_action: {label: Folder, value: "${DIR}"}
  - repeat: {until: {text: Ready to install}, max: 10, steps: [click: Next]}
  - save: {as: SERIAL, label: Serial}
  - type: ${SERIAL}
  - expect: {window: Setup NUMBER, text: Completing}
  - click: Finish
  - expect: {exit_code: 0}
after:
  - files: {path: install.log, copy_to: out/NUMBER.log}
"""


def check(folder: Path) -> None:
    listing = subprocess.run([sys.argv[1], "test", "--check", folder], check=True, stdout=subprocess.PIPE).stdout
    if len(listing.splitlines()) != FILES:
        raise RuntimeError(f"{FILES} tests were written, and {len(listing.splitlines())} listed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        suite = Path(name)
        (suite / "parts").mkdir()
        (suite / "parts/accept.yaml").write_text(PART)
        for number in range(FILES):
            (suite / f"{number}.yaml").write_text(SCENARIO.replace("NUMBER", str(number)))
        elapsed = median_of(5, lambda: timed(check, suite))
    work = f"`test --check` of {FILES:,} files, each with 16 steps and an include"
    print_table(["Work", "Median", "Target"], [[work, f"{elapsed:,.0f} ms", "under 2,000 ms"]])
