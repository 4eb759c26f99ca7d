# Copy this to .github/workflows/, and set REPLYPROOF and TARGET.
name: replyproof

on:
  pull_request:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  # replyproof is on no registry. Give a git URL with a pinned commit, or an absolute path.
  REPLYPROOF: git+https://git.example.com/replyproof.git@COMMIT
  TARGET: mybot

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install
        id: install
        run: pip install "$REPLYPROOF" . # "." is your bot; use -r requirements.txt if it is no package.

      - name: Run the suite
        run: replyproof run --target "$TARGET" --require-snapshots --out reports/new.json

      - name: Run it on the base of the pull request, or on the last release
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          base=${BASE:-$(git describe --tags --abbrev=0 --match 'v*' HEAD^ || true)}
          if [ -z "$base" ] || ! git grep -q "targets\.$TARGET" "$base" -- replyproof.toml pyproject.toml; then
            echo "::notice::No earlier version has this target, so there is nothing to compare with."
            exit 0
          fi
          git worktree add --detach "$RUNNER_TEMP/old" "$base"
          cd "$RUNNER_TEMP/old"
          python -m venv .venv
          .venv/bin/pip install "$REPLYPROOF" .
          # Status 1 only says that the old version has failures.
          .venv/bin/replyproof run --target "$TARGET" --out "$GITHUB_WORKSPACE/reports/old.json" || [ $? -eq 1 ]

      - name: Gate
        if: ${{ !cancelled() && hashFiles('reports/old.json') != '' }}
        run: replyproof gate reports/old.json reports/new.json --markdown "$GITHUB_STEP_SUMMARY" --html reports/gate.html

      - name: Write the reports
        if: ${{ !cancelled() && hashFiles('reports/new.json') != '' }}
        run: |
          replyproof report reports/new.json >> "$GITHUB_STEP_SUMMARY"
          replyproof report reports/new.json --out reports/report.html
          replyproof report reports/new.json --out reports/junit.xml

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: replyproof
          path: reports/

  release:
    if: github.ref_type == 'tag'
    needs: gate
    runs-on: ubuntu-latest
    steps:
      - run: echo "Your release steps go here."
