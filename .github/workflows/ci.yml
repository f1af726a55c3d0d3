name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: script/${{ matrix.script }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        script: [test, lint, package]
    env:
      LANG: C.UTF-8
    steps:
      - name: Install what the checkout needs
        run: apt-get update && apt-get install --yes git ca-certificates
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            ~/.cache/shinku
          key: ${{ matrix.script }}-${{ github.sha }}
          restore-keys: ${{ matrix.script }}-
      - run: git config --global --add safe.directory "$PWD"
      - run: script/${{ matrix.script }}
