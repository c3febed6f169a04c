#!/usr/bin/env bash
# Lints every Python file, type-checks all but the tests, and tests the SDK as installed.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
python3 -m venv "$tools"
export PATH=$tools/bin:$PATH PYTHONDONTWRITEBYTECODE=1
pip install -q --disable-pip-version-check --no-compile ruff==0.17.8 mypy==2.5.0 pytest==9.2.0 numpy ./gatecore/sdk/python

git ls-files -z '*.py' | xargs -0 ruff check --no-cache --config .ci/ruff.toml
git ls-files -z '*.py' | xargs -0 ruff format --no-cache --config .ci/ruff.toml --diff
git ls-files -z '*.py' ':!*/test_*.py' | xargs -0 mypy --cache-dir "$tools/mypy" --strict --ignore-missing-imports

go build -o "$tools/bin/" ./cmd/intutic
go run ./fixtures/testgate/run pytest -q -p no:cacheprovider gatecore/sdk/python/tests
