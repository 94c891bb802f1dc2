#!/bin/bash
# Runs ten scenarios and ten pytest tests in two shards, and merges their results into results/merged.
#
# Needs `pip install 'diorama_gui-….whl[pytest]'`, the packages that `diorama doctor` names, and mousepad, nsis, wine and
# wine64. In CI, each shard would have a machine of its own.
set -euo pipefail
cd "$(dirname "$0")"

makensis -V1 -DOUT="$PWD/setup.exe" ../../tests/apps/wizard.nsi
rm -rf results
for shard in 1 2; do
    # The merge gives the verdict, also on a shard that has left no results.
    diorama test scenarios --shard "$shard/2" --report "results/shards/scenarios-$shard" || true
    pytest --diorama-shard "$shard/2" --diorama-output "results/shards/pytest-$shard" || true
done
diorama merge results/shards --suite scenarios --suite pytest --report results/merged --junit results/merged/junit.xml
