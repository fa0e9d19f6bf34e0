name: Packages

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, program: dist/seekpane/seekpane }
          - { os: windows-latest, program: dist/windows/seekpane/seekpane-cli.exe }
          - { os: macos-latest, program: dist/Seekpane.app/Contents/MacOS/seekpane }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build
        if: runner.os != 'Windows'
        run: scripts/package
      - name: Build on Windows
        if: runner.os == 'Windows'
        run: |
          python -m pip install -c constraints.txt -e ".[package]"
          python packaging/build.py
          choco install nsis --yes --no-progress
          "/c/Program Files (x86)/NSIS/makensis.exe" -V2 'packaging\windows\installer.nsi'
      - name: Classify a reply with the built program
        run: |
          "${{ matrix.program }}" classify fixtures/ddg-html/challenge.202.html | grep challenge
      - name: Pack the app, keeping its links and modes
        if: runner.os == 'macOS'
        run: ditto -c -k --keepParent dist/Seekpane.app dist/Seekpane.zip
      - uses: actions/upload-artifact@v4
        with:
          name: seekpane-${{ runner.os }}
          path: ${{ runner.os == 'Windows' && 'dist/*-setup.exe' || runner.os == 'macOS' && 'dist/*.zip' || 'dist/*.deb' }}
          if-no-files-found: error
