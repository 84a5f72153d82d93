name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container: debian:12 # whose clang-format and clang-tidy the sources are held to
    timeout-minutes: 60
    env:
      LADDER_CI_CACHE: /var/cache/cuda-ladder-ci
    steps:
      - name: Install git, without which the checkout is only an archive
        run: apt-get update -qq && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - name: Trust the checkout, which belongs to the runner's user
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: /var/cache/cuda-ladder-ci
          key: ci-${{ github.sha }}
          restore-keys: ci-
      - run: .ci/run
