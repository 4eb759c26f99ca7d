#!/bin/bash
# The body of action.yml, which describes the variables.
set -eo pipefail

work=$(mktemp -d "$RUNNER_TEMP/replyproof.XXXXXX")
reports=$work/reports
mkdir "$reports"
echo "reports=$reports" >> "$GITHUB_OUTPUT"
read -ra options <<< "${OPTIONS//$'\n'/ }"
read -ra gate_options <<< "${GATE_OPTIONS//$'\n'/ }"

fail() {
  echo "::error::$1"
  exit 2
}

# Each version gets its own environment, and the same replyproof.
install() {
  python -m venv "$1"
  export VIRTUAL_ENV=$1 PATH=$1/bin:$PATH
  pip install --quiet "$GITHUB_ACTION_PATH"
  bash -eo pipefail -c "$INSTALL"
}

# Anywhere in the repository, so that a configuration which has moved or lost the target is an error, and no skip.
uses_replyproof() {
  git grep -q '' "$1" -- ':(top,glob)**/replyproof.toml' || git grep -q 'tool\.replyproof' "$1" -- ':(top,glob)**/pyproject.toml'
}

run_base() (
  folder=$(git rev-parse --show-prefix)
  git worktree add --quiet --detach "$work/old" "$BASE"
  cd "$work/old/$folder" || fail "The base has no folder $folder. Give 'base: none' once."
  install "$work/old-environment"
  # Status 1 only says that the old version has failures.
  replyproof run --target="$BASE_TARGET" "${options[@]}" --out "$reports/old.json" || [ $? -eq 1 ] ||
    fail "The base could not be judged. For a renamed target give 'base-target', and for a new one 'base: none' once."
)

install "$work/environment"
status=0
replyproof run --target="$TARGET" --require-snapshots "${options[@]}" --out "$reports/new.json" || status=$?
[ -f "$reports/new.json" ] || fail "The suite could not be run."
replyproof report "$reports/new.json" >> "$GITHUB_STEP_SUMMARY"
replyproof report "$reports/new.json" --out "$reports/report.html"
replyproof report "$reports/new.json" --out "$reports/junit.xml"

[ "$BASE" != none ] || exit "$status"
[ "$(git rev-parse --is-shallow-repository)" = false ] || fail "The base is not here. Check out with 'fetch-depth: 0'."
BASE=${BASE:-$(git describe --tags --abbrev=0 --match 'v*' HEAD^ 2> /dev/null || git rev-parse -q --verify HEAD^ || true)}
[ -z "$BASE" ] || git rev-parse -q --verify "$BASE^{commit}" > /dev/null || fail "The base is no commit or tag."
if [ -z "$BASE" ] || ! uses_replyproof "$BASE"; then
  echo "::notice::No earlier version uses replyproof, so there is nothing to compare with."
  exit "$status"
fi

run_base
replyproof gate "$reports/old.json" "$reports/new.json" "${gate_options[@]}" \
  --markdown "$reports/gate.md" --html "$reports/gate.html" || status=$?
cat "$reports/gate.md" >> "$GITHUB_STEP_SUMMARY"
exit "$status"
