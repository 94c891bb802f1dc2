# Builds the wheel and the Debian package, and tries each on clean systems. A tag such as v0.2.0 also makes a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$(target/release/diorama --version)" = "diorama ${GITHUB_REF_NAME#v}"
      - run: mkdir packages && cp target/wheels/*.whl target/debian/*.deb packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: packages
          if-no-files-found: error

  install:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    strategy:
      matrix:
        image: ["debian:12", "debian:13"]
        package: [wheel, deb]
    container: ${{ matrix.image }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: apt-get update
      - if: matrix.package == 'wheel'
        run: |
          apt-get install --yes --no-install-recommends python3-venv
          python3 -m venv /opt/venv
          /opt/venv/bin/pip install --no-index ./*.whl
          sh -ec "$(/opt/venv/bin/python -c 'import diorama; print(diorama.doctor().install)')"
          /opt/venv/bin/diorama doctor
      - if: matrix.package == 'deb'
        run: |
          apt-get install --yes ./*.deb
          diorama doctor

  draft:
    if: github.ref_type == 'tag'
    needs: install
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ./*.whl ./*.deb
        env:
          GH_TOKEN: ${{ github.token }}
