#!/bin/sh
# expect_wrong.sh PROGRAM PATTERN [OPTION...]: passes if --check exits with 1 and calls a rung wrong in words that match.
program=$1 pattern=$2
shift 2
output=$("$program" --check "$@")
status=$?
echo "$output"
test $status = 1 && echo "$output" | grep -q "wrong .*$pattern"
