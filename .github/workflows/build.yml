name: Build and test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - name: Install the system packages
        if: runner.os == 'Linux'
        run: |
          sudo "$(command -v node)" --input-type=module -e "(await import('./scripts/setup/system-packages.mjs')).ensureSystemPackages(['build', 'sandbox', 'desktop', 'test'])"
          # Ubuntu keeps user namespaces from programs with no AppArmor profile, and both sandboxes need them.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npm run check
      - run: npm test
      - run: npm run test:install
      - name: Package
        if: ${{ !cancelled() }}
        run: npm run package -- -c.extraMetadata.homepage=${{ github.server_url }}/${{ github.repository }}
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: lathe-${{ runner.os }}
          path: release/lathe-*
