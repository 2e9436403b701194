# Shows the checklist on every push. It is for your own information, and is not your grade.
name: Checklist
on: push
permissions:
  contents: read
env:
  PONG_LAB: REPOSITORY
jobs:
  checklist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Find the versions of Rust and pong
        id: versions
        run: |
          rustup update stable
          echo "key=pong-$(rustc -V | cut -d ' ' -f 2)-$(git ls-remote "$PONG_LAB" HEAD | head -c 40)" >>"$GITHUB_OUTPUT"
      - uses: actions/cache/restore@v5
        id: cache
        with:
          key: ${{ steps.versions.outputs.key }}
          path: |
            ~/.cargo/bin/pong
            ~/.cache/pong-lab
      - name: Build pong
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          cargo install --locked --no-default-features --git "$PONG_LAB" pong-lab
          pong check --only starts || true # this fills pong's own cache
      # Saved before the checklist runs, because a job that fails saves nothing afterwards.
      - uses: actions/cache/save@v5
        if: steps.cache.outputs.cache-hit != 'true'
        with:
          key: ${{ steps.versions.outputs.key }}
          path: |
            ~/.cargo/bin/pong
            ~/.cache/pong-lab
      - name: Run the checklist
        run: |
          pong check --all >"$RUNNER_TEMP/checklist" || status=$?
          cat "$RUNNER_TEMP/checklist"
          sed 's/^/    /' "$RUNNER_TEMP/checklist" >>"$GITHUB_STEP_SUMMARY"
          exit "${status:-0}"
