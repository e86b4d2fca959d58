name: Release

# Only a tag publishes. A tag can read no cache but the default branch's, so the other runs build
# the VMs there, and read them often enough that GitHub's limit of seven days keeps them.
on:
  push:
    tags: ["v*"]
    branches: [main]
    paths: [.github/workflows/release.yml, "host/**", "release/**", "tools/provision/**"]
  schedule:
    - cron: "17 3 * * 1,4"
  workflow_dispatch:

permissions:
  contents: read

concurrency: release-${{ github.ref }}

jobs:
  share:
    strategy:
      fail-fast: false
      matrix:
        machine: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.machine }}
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools clang lld llvm && scripts/install-build-tools
      # The hash covers all that decides how a VM is built. A cache cannot change, so each run adds one.
      - id: vms
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/argus-dev/release/home/vms
          key: vms-${{ matrix.machine }}-${{ hashFiles('host/**', 'release/vms.py', 'tools/provision/src/sources/source_*.rs') }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: vms-${{ matrix.machine }}-${{ hashFiles('host/**', 'release/vms.py', 'tools/provision/src/sources/source_*.rs') }}-
      # It ends before the job does, so that the VMs that are finished are saved for the next attempt.
      - timeout-minutes: 335
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
        run: scripts/release ${TAG:+--tag "$TAG"} --output dist
      - if: ${{ !cancelled() && steps.vms.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/argus-dev/release/home/vms
          key: ${{ steps.vms.outputs.cache-primary-key }}
      - if: failure()
        name: Show what the compiler refused
        run: grep -r -A 40 --include='*.log' '^FAILED:' ~/.cache/argus-dev/release/home/builds
      - name: Unpack the command and a VM in a project, and run its tests
        run: |
          cp -R fixtures/example "$RUNNER_TEMP/app"
          cd "$RUNNER_TEMP/app"
          packages=$GITHUB_WORKSPACE/dist/npm
          tar -xzf "$packages/argus-hermes-$(node -p 'process.platform + "-" + process.arch')"-*.tgz
          tar -xzf "$(find "$packages" -name 'argus-hermes-prebuilts-0.0.0-vm-250829098-*' | head -1)"
          package/bin/argus --hermes package/bin/hermes
      - if: runner.os == 'Linux'
        name: Do the same on Alpine and on an old glibc
        run: |
          for image in node:20-alpine node:16-buster; do
            docker run --rm --volume "$RUNNER_TEMP/app:/app" --workdir /app "$image" \
              package/bin/argus --hermes package/bin/hermes
          done
      - if: runner.os == 'macOS'
        name: Check that both ask for no more than macOS 13
        run: |
          for binary in "$RUNNER_TEMP"/app/package/bin/{argus,hermes}; do
            otool -l "$binary" | grep 'minos 13\.0'
          done
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.machine }}
          path: dist
          overwrite: true

  # npm trusts this job by the names of the workflow's file and of the environment.
  publish:
    if: github.ref_type == 'tag'
    needs: share
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v6
      # Trusted publishing needs npm 11.5.1, which Node 24 has.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          path: ${{ runner.temp }}/dist
          merge-multiple: true
      - run: scripts/release --output "$RUNNER_TEMP/dist" --assemble "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Publish to npm
        env:
          # Left to itself, npm publishes without provenance when it cannot have it.
          NPM_CONFIG_PROVENANCE: "true"
        run: scripts/release --output "$RUNNER_TEMP/dist" --publish
      # A release stays a draft until it has all its files, and is never changed after that.
      - name: Publish the rules, and their entry for the Bazel Central Registry
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.ref_name }}
          IS_PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: |
          gh release view "$TAG" >/dev/null ||
            gh release create "$TAG" --draft --verify-tag --generate-notes --prerelease="$IS_PRERELEASE"
          is_draft=$(gh release view "$TAG" --json isDraft --jq .isDraft)
          if [ "$is_draft" = true ]; then
            gh release upload "$TAG" --clobber "$RUNNER_TEMP"/dist/*.tar.gz
            gh release edit "$TAG" --draft=false
          fi
