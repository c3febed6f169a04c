#!/usr/bin/env bash
# Lints, type-checks and tests the TypeScript SDK, in a copy, so that node_modules stays out of the tree.
set -euo pipefail
cd "$(dirname "$0")/.."

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R gatecore/sdk/typescript/{*.json,src,test} "$copy"
go build -o "$copy/bin/" ./cmd/intutic ./fixtures/testgate/run

cd "$copy"
npm install --no-audit --no-fund --ignore-scripts
npm run lint
npm run prepare
PATH=$copy/bin:$PATH run node --test test/sdk.test.js
