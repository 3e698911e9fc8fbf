#!/bin/sh
# Fuzzes the named targets of .fuzz/targets.rs, two at a time. Needs `cargo install cargo-fuzz`; finds go to target/fuzz.
set -eu
cd "$(dirname "$0")/.."
export out="$PWD/target/fuzz"
cp Cargo.lock .fuzz
cargo fuzz build --fuzz-dir .fuzz --sanitizer none --codegen-units 16 --target-dir "$out" parsers

# shellcheck disable=SC2016
printf '%s\n' "$@" | xargs -P 2 -I NAME sh -c '
  case NAME in
  plan) seeds=fixtures/terraform ;;
  log | diagnosis) seeds=fixtures/logs ;;
  template) seeds=".fuzz/seeds/NAME fixtures/formats" ;;
  *) seeds=.fuzz/seeds/NAME ;;
  esac
  mkdir -p "$out/corpus/NAME"
  TARGET=NAME "$out"/*/release/parsers -max_total_time="${FUZZ_SECONDS:-600}" -timeout=10 -artifact_prefix="$out/NAME-" \
    "$out/corpus/NAME" $seeds >"$out/NAME.log" 2>&1
  status=$?
  echo "NAME: $(tail -n 1 "$out/NAME.log")"
  exit $status'
