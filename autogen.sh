#!/bin/sh
# Lists the source files for Automake, then generates the configure script.
set -eu
cd "$(dirname "$0")"
export LC_ALL=C

# list VARIABLE FIND-ARGUMENTS...
list() {
    printf '%s =' "$1"
    shift
    find "$@" -type f ! -path '*/__pycache__/*' ! -name '.*' ! -name '*.o' ! -name '*.Po' |
        sort | while read -r file; do printf ' \\\n\t%s' "$file"; done
    printf '\n'
}

{
    list library_sources harness reference -name '*.[ch]' \
        ! -path 'harness/cli/*' ! -path 'harness/worker/*'
    list cli_sources harness/cli -name '*.[ch]'
    list worker_sources harness/worker -name '*.[ch]'
    list layer_sources tests/layer -name '*.[ch]'
    list embedded_files harness/render/page.css harness/repro/support kernels suites \
        \( ! -path 'suites/*' -o -name '*.json' \) \
        ! -path 'suites/examples/*' ! -name '*.schema.json'
    list manual_files docs results suites
    list other_files scripts tests ! -path 'tests/unit/*.test' ! -name '*.so'
    for test in tests/unit/*.c; do
        [ -e "$test" ] || continue
        name=$(basename "$test" .c)
        echo "check_PROGRAMS += tests/unit/$name.test"
        echo "tests_unit_${name}_test_SOURCES = $test"
    done
} >sources.am.new
cmp -s sources.am.new sources.am || cp sources.am.new sources.am
rm sources.am.new

autoreconf --install
