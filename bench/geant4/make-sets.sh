#!/usr/bin/env bash
# Makes the Geant4 test bursts of docs/accuracy.md. Usage: make-sets.sh GEANT4_RUN OUT
# GEANT4_RUN is the reference simulation's `run` script. Sets that exist are kept.
set -euo pipefail
run=$1 out=$2 here=$(dirname "$0")

one() {
  local name=$1
  shift
  [ -f "$out/$name/truth.csv" ] || "$run" "$out/$name" "$@"
}

# Bright bursts are made a few at a time, since one call holds all its photons in memory.
parts() {
  local name=$1 seed=$2 count=$3
  shift 3
  for part in $(seq "$count"); do one "$name/$part" --seed $((seed + part)) --pool 200 "$@"; done
  awk -F, 'FNR == 1 { if (NR == 1) print; next } { n = split(FILENAME, p, "/"); print p[n - 1] "/" $0 }' \
    "$out/$name"/*/truth.csv >"$out/$name/truth.csv"
}

one test --seed 9001
one test-clean --seed 9007 --pool 0
one test-off --seed 9002 --durations 10 --theta 30 90 --flux 5 --shape pulse --pool 400
[ -f "$out/test-mismatch/truth.csv" ] || "$run" python "$here/mismatch.py" "$out/test-mismatch" 9003
one test-10x --seed 9004 --durations 1 10 30 --flux 10 --pool 400
one test-100x --seed 9005 --durations 1 3 --flux 100 --pool 400
one test-10x-3s --seed 9006 --durations 3 --flux 10 --pool 400
parts test-100x-10s 9100 4 --durations 10 --flux 100 --runs 50
parts test-10x-100s 9200 4 --durations 100 --flux 10 --runs 50
parts test-100x-30s 9402 2 --durations 30 --flux 100 --runs 25
parts test-100x-100s 9300 8 --durations 100 --flux 100 --runs 5
