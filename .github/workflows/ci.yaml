name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      # The tests on a real Node need root, and this module of the kernel.
      - run: sudo modprobe br_netfilter
      - run: sudo --preserve-env env "PATH=$PATH" bash .ci/run
