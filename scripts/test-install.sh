#!/usr/bin/env bash
# Installs the command by both documented routes, each from a clone of the last commit without node_modules, and runs it.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A repository of its own, since the project's may be shallow or on no branch.
mkdir source
git -C "$project" archive HEAD | tar -x -C source
git -C source init -q
git -C source add .
git -C source -c user.name=test -c user.email=test@localhost commit -qm "The last commit"

# The examples need the C and Python grammars, and have faults on purpose.
expect_working() {
  local status=0 output
  output=$(cd source/examples && "$scratch/$1/bin/opencl-layout" check) || status=$?
  if [ "$status" != 1 ] || ! grep -q '^heat/heat.py:.*\[buffer-element\]$' <<<"$output"; then
    printf 'The command from the %s route does not work (exit code %s):\n%s\n' "$1" "$status" "$output"
    exit 1
  fi
  output=$("$scratch/$1/bin/opencl-layout" explain buffer-element)
  grep -q '^Wrong' <<<"$output"
  echo "The $1 route works."
}

git clone -q source clone
package=$(cd clone && npm pack --silent)
npm install --global --silent --prefix "$scratch/pack" "./clone/$package"
expect_working pack

npm install --global --silent --prefix "$scratch/git" "git+file://$scratch/source"
expect_working git

# The hook, as pre-commit installs it from the repository.
if [ -n "${PRE_COMMIT:-}" ]; then
  cp -r source/examples project
  cd project && git init -q && git add .
  status=0
  output=$(PRE_COMMIT_HOME="$scratch/hooks" "$PRE_COMMIT" try-repo ../source opencl-layout) || status=$?
  [ "$status" = 1 ] && grep -q '\[layout-mismatch\]$' <<<"$output" || { echo "$output" && exit 1; }
  echo "The pre-commit hook works."
fi
