# A workflow for a checkout of Diorama. For your own project, install Diorama from its repository in the second step.
name: GUI tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  gui:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4

      - name: Install Diorama
        run: |
          scripts/setup demo
          sudo apt-get install --yes --no-install-recommends wine wine64 nsis python3-pyqt5 python3-pytestqt
          rustup update stable
          cargo install --locked --path .
          diorama doctor

      - name: Build the installer
        run: makensis -DOUT="$RUNNER_TEMP/setup.exe" tests/apps/wizard.nsi

      - name: Replay the scenarios
        env:
          INSTALLER: ${{ runner.temp }}/setup.exe
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: diorama test examples/scenarios --shard "$SHARD" --retries 1 --report report

      - name: Run the pytest-qt suite
        if: matrix.shard == 1
        run: diorama run --report report/pytest -- /usr/bin/python3 -m pytest examples/pytest-qt

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: report

  merge:
    needs: gui
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4

      - name: Install Diorama
        run: |
          scripts/setup
          rustup update stable
          cargo install --locked --path .

      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards

      - name: Merge the shards
        run: diorama merge shards --suite scenarios --report report --junit report/junit.xml

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
