name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # A fixed Ubuntu, so that the binary does not come to need a newer C library unnoticed.
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable
      - run: . scripts/packages.sh && need build
      - run: cargo install --locked --path . --root dist
      - run: dist/bin/pong check src/game.rs
      - run: |
          cp LICENSE-MIT LICENSE-APACHE assets/FONT-LICENSE dist/bin
          tar -czf "pong-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C dist/bin .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: pong-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" pong-*.tar.gz --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
