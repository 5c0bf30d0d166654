name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # Ubuntu has no Debian mirror to fetch Wine 10 from, restricts the user namespaces that the lab
    # would run it in, and ships Chromium as a snap. Debian 13 has both as plain packages.
    container:
      image: rust:1.95.0-trixie
      # Wine's server reads the memory of Windows programs; --init reaps the ones that end.
      options: --init --shm-size 2g --cap-add SYS_PTRACE
    steps:
      - uses: actions/checkout@v5
      - name: Install Wine
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends wine wine64 \
            libxcomposite1 libxcursor1 libxfixes3 libxi6 libxinerama1 libxrandr2 libxrender1
      - name: Complete the toolchain
        run: |
          rustup component add clippy rustfmt
          rustup target add x86_64-pc-windows-gnu
      - run: .ci/run

  windows:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 8.0.x
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Install Tesseract with Japanese
        run: |
          choco install tesseract --yes --no-progress
          curl --fail --location --output "$PROGRAMFILES/Tesseract-OCR/tessdata/jpn.traineddata" \
            https://github.com/tesseract-ocr/tessdata_fast/raw/main/jpn.traineddata
      - name: Make room for the samples' windows
        shell: powershell
        run: Set-DisplayResolution -Width 1920 -Height 1080 -Force
      - run: .ci/run
