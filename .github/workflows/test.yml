name: Test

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
  test:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, ubuntu-24.04]
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Use the npm that the install tests are written for
        run: npm install --global npm@11
      - name: Let Claude Code's sandbox make user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Let the tests drive Safari
        if: runner.os == 'macOS'
        run: sudo safaridriver --enable
      - name: Install packages and programs, and build
        id: build
        run: npm run pretest && npm run build
      - name: Self-test
        # The Claude Code that package.json pins is the only one on this machine.
        run: PATH="$PWD/node_modules/.bin:$PATH" node dist/cli.js selftest
      - name: Lint, check types and test
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: npm test
