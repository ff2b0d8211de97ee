# Builds binaries and wheels for a version tag, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  licences:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: python3 release/check_licences.py

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, name: linux-aarch64 }
          - { runner: macos-latest, name: macos-aarch64 }
          - { runner: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    env:
      PACKAGE: inkcel-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: rustup default 1.95
      - name: Build the binary, and draw with it
        run: |
          cargo install --locked --path crates/inkcel-cli --root "$PACKAGE" --no-track
          "$PACKAGE/bin/inkcel" render -o demo.png
      - name: Pack it with its manual
        run: |
          "$PACKAGE/bin/inkcel" man -o "$PACKAGE/man1"
          "$PACKAGE/bin/inkcel" schema > "$PACKAGE/inkcel.schema.json"
          mkdir "$PACKAGE/completions" dist
          for shell in bash zsh fish powershell; do
            "$PACKAGE/bin/inkcel" completions "$shell" > "$PACKAGE/completions/inkcel.$shell"
          done
          cp -r README.md LICENSE* docs "$PACKAGE"
          tar -czf "dist/$PACKAGE.tar.gz" "$PACKAGE"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          manylinux: 2_28
          args: --release --out wheels
      - name: Install it, and draw with it
        run: |
          python -m pip install wheels/*.whl
          python -c 'import inkcel; assert inkcel.render(size=(32, 20)).shape == (20, 32, 4)'
          cp wheels/*.whl dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [licences, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
