#!/bin/sh
# Made from RUN.custom by `xqa make-run`. Flags go to every test: ./RUN -T, ./RUN -r.
cd "$(dirname "$0")" || exit 2
exec "${XQA:-xqa}" run --run-custom /dev/fd/3 "$@" 3<<'END OF TESTS'
ENTRIES
END OF TESTS
