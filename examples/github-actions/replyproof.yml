# Copy this to .github/workflows/, and name your copy of replyproof and your target.
name: replyproof

on:
  pull_request:
  push:
    tags: ["v*"]

permissions:
  contents: read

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
      - uses: OWNER/replyproof@COMMIT
        with:
          target: mybot
          install: pip install . # Or -r requirements.txt, if your bot is no package.

  release:
    if: github.ref_type == 'tag'
    needs: gate
    runs-on: ubuntu-latest
    steps:
      - run: echo "Your release steps go here."
