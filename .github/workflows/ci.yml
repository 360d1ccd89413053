name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    # The data sets of docs/benchmarks.md are not in the repository. To test on them, set the repository variable
    # THEOREMKIT_DATA_URL to a .tar.gz of their folder's contents.
    name: ${{ vars.THEOREMKIT_DATA_URL && 'All checks' || 'All checks but those on real data' }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      # .ci/run installs Debian's packages. Ubuntu has Chromium only as a snap.
      image: node:20-bookworm
      # The tests kill programs with their children, which something must then reap.
      options: --init
    steps:
      - uses: actions/checkout@v6
        with:
          # One test installs from this repository, by cloning it.
          fetch-depth: 0
          persist-credentials: false

      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          generate-run-shell: false

      - name: Set up npm and git
        run: |
          npm install --global "$(node --print 'require("./package.json").packageManager')"
          # The checkout belongs to the runner's user, and the container runs as root.
          git config --global --add safe.directory '*'

      - name: Fetch the data sets
        if: vars.THEOREMKIT_DATA_URL
        env:
          URL: ${{ vars.THEOREMKIT_DATA_URL }}
        run: |
          mkdir "$RUNNER_TEMP/data"
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/data.tar.gz" "$URL"
          tar -xzf "$RUNNER_TEMP/data.tar.gz" -C "$RUNNER_TEMP/data"
          echo "THEOREMKIT_DATA=$RUNNER_TEMP/data" >> "$GITHUB_ENV"

      - name: Go without the data sets
        if: ${{ !vars.THEOREMKIT_DATA_URL }}
        run: |
          echo '::warning::The tests on real data are left out, as the variable THEOREMKIT_DATA_URL is not set.'
          echo 'THEOREMKIT_DATA=none' >> "$GITHUB_ENV"

      - run: .ci/run
