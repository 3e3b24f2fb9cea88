#!/usr/bin/env bash
# Installs the committed code from a wheel and from a git URL, and runs each copy outside the checkout.
# The libraries are borrowed from the Python that is given, so nothing large is fetched twice.
set -euo pipefail
python=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "$root" clone
"$python" -m pip wheel --quiet --no-deps ./clone
"$python" -m pip install --quiet --no-deps --target wheel ./axiomatics-*.whl
"$python" -m pip install --quiet --no-deps --target git "git+file://$work/clone"

for copy in wheel git; do
  export PYTHONPATH=$work/$copy
  "$python" -c "import axiomatics.proofs as p; assert p.__file__.startswith('$work/$copy/')"
  "$copy/bin/axiomatics" check relative-margin-own --n 3
  "$copy/bin/axiomatics" verify "$copy"/axiomatics/counterexamples/relative-margin-consistency-*.json
  "$copy/bin/axiomatics" prove impossibility >/dev/null
done
git/bin/axiomatics note --new first.md
git/bin/axiomatics note first.md -o first.html
