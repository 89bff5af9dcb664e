# Builds the wheels and the archives. For a tag vVERSION it attaches them to that release; run by hand on a branch, it
# leaves them as the run's artifacts. It uploads to no package index.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  MATURIN: maturin==1.17.3

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        # These are the targets of the notices, in web/site/notices.ts.
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: rustup update stable --no-self-update && rustup default stable
      - name: Build for glibc 2.17, which Zig can link against
        if: runner.os == 'Linux'
        run: |
          python -m pip install "$MATURIN" ziglang==0.17.1
          maturin build --release --out wheels --zig --compatibility manylinux2014
      - name: Build
        if: runner.os != 'Linux'
        run: |
          python -m pip install "$MATURIN"
          maturin build --release --out wheels
      - run: python tests/install/smoke.py wheels/*.whl
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.runner }}
          path: wheels
          if-no-files-found: error

  archives:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Hold the tag against the version in Cargo.toml
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: rustup update stable --no-self-update && rustup default stable
      - run: scripts/package
      - run: cargo package --locked --package stepdown-core
      - run: pipx run --spec "$MATURIN" maturin sdist --out target/archives
      - run: cp target/stepdown-site-*.tar.gz target/package/*.crate target/archives
      - uses: actions/upload-artifact@v7
        with:
          name: archives
          path: target/archives
          if-no-files-found: error

  # The only job that may write, so it runs none of the project's code.
  attach:
    if: github.ref_type == 'tag'
    needs: [wheel, archives]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: files
          merge-multiple: true
      - name: Attach the files, to a new release unless the tag has one
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          if gh release view "$GITHUB_REF_NAME" >/dev/null; then
            gh release upload "$GITHUB_REF_NAME" files/* --clobber
          else
            gh release create "$GITHUB_REF_NAME" files/* --verify-tag --generate-notes
          fi
