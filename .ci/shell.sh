#!/usr/bin/env bash
# Lints the shell scripts.
set -euo pipefail

if ! command -v shellcheck >/dev/null; then
  apt-get update -qq && apt-get install -y -qq shellcheck
fi
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
