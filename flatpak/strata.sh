#!/bin/bash
# The Flatpak's `strata`. The programs to record live on the host, so `record` runs there, and all else in the sandbox.
set -eu

bin=$(dirname "$(readlink -f "$0")")
verb=${1:-}
[ "${verb,,}" = record ] || exec "$bin/strata-cli" "$@"

# Where the host sees a folder of the sandbox.
host_path() {
  sed -n "s/^$1=//p" "${STRATA_FLATPAK_INFO:-/.flatpak-info}"
}

app=$(host_path app-path)
runtime=$(host_path runtime-path)

# The host may lack our libraries, so the runtime's loader starts the recorder. Unlike LD_LIBRARY_PATH, its
# --library-path does not pass on to the recorded program.
loaders=(/usr/lib/*-linux-gnu/ld-linux*.so.?)
for loader in "${loaders[@]}"; do
  "$loader" --verify "$bin/strata-cli" 2>/dev/null && break
done
loader=$runtime${loader#/usr}
run=("$loader" --library-path "$app/lib:${loader%/*}")

options=(--host --watch-bus "--directory=$PWD")
for argument; do
  case $argument in
    --) break ;;
    --path-fd=*) options+=("--forward-fd=${argument#*=}") ;;
  esac
done
command=("${run[@]}" "$app/bin/strata-cli" "$@")
# The window's Stop must reach every process of the job, and flatpak-spawn signals only the first.
[ -z "${STRATA_FLATPAK_JOB:-}" ] || command=("${run[@]}" "$app/libexec/strata-host-job" "${command[@]}")
exec flatpak-spawn "${options[@]}" "${command[@]}"
