#!/bin/sh
# Made from RUN.custom by `xqa make-run`. Flags go to every test: ./RUN -T, ./RUN -r.
: "${XQA:=$(command -v xqa || printf %s MAKER)}"
cd "$(dirname "$0")" || exit 2
exec "$XQA" run --run-logs --run-custom /dev/fd/3 "$@" 3<<'END OF TESTS'
ENTRIES
END OF TESTS
