#!/bin/sh
runfiles=${TEST_SRCDIR:-$0.runfiles}
case $runfiles in /*) ;; *) runfiles=$PWD/$runfiles ;; esac
if [ ! -d "$runfiles" ] || [ "${RUNFILES_MANIFEST_ONLY:-}" = 1 ]; then
  echo "argus: $0 needs a runfiles tree; pass --enable_runfiles" >&2
  exit 2
fi
%{commands}
