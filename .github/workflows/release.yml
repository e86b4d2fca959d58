name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  share:
    strategy:
      matrix:
        machine: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.machine }}
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - if: runner.os == 'Linux'
        run: scripts/install-build-tools && sudo apt-get install --yes musl-tools
      - if: runner.os == 'macOS'
        run: brew install cmake ninja
      - uses: actions/cache@v4
        with:
          path: ~/.cache/argus-dev/release/home
          key: vms-${{ matrix.machine }}-${{ hashFiles('host/**', 'release/hermes.json') }}
          restore-keys: vms-${{ matrix.machine }}-
      - run: scripts/release --tag "$GITHUB_REF_NAME" --output dist
      - name: Install the packages in a project, and run its tests
        run: |
          cp -R fixtures/example "$RUNNER_TEMP/app"
          cd "$RUNNER_TEMP/app"
          tar -xzf "$GITHUB_WORKSPACE"/dist/npm/argus-hermes-[dl]*.tgz
          tar -xzf "$(find "$GITHUB_WORKSPACE/dist/npm" -name 'argus-hermes-vm-2[0-9][0-9][0-9][0-9]*' | head -1)"
          package/bin/argus --hermes package/bin/hermes
      - if: runner.os == 'Linux'
        name: Do the same on Alpine and on an old glibc
        run: |
          for image in node:20-alpine node:16-buster; do
            docker run --rm --volume "$RUNNER_TEMP/app:/app" --workdir /app "$image" \
              package/bin/argus --hermes package/bin/hermes
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.machine }}
          path: dist

  publish:
    needs: share
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/dist
          merge-multiple: true
      - run: scripts/release --output "$RUNNER_TEMP/dist" --assemble "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Publish to npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          scripts/release --output "$RUNNER_TEMP/dist" --publish
      - name: Publish the rules, and their entry for the Bazel Central Registry
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tar -czf "$RUNNER_TEMP/dist/registry-entry.tar.gz" -C "$RUNNER_TEMP/dist/registry" modules
          gh release create "$GITHUB_REF_NAME" --generate-notes "$RUNNER_TEMP"/dist/*.tar.gz
