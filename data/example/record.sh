#!/bin/sh
# Records data/example.er.tar.zst again: data/example/record.sh BUILD_FOLDER
# Everything runs from a neutral folder, and only the project's own files are archived.
set -eu

here=$(dirname "$(realpath "$0")")
build=$(realpath "$1")
stage=/var/tmp/shop

mkdir "$stage"
trap 'rm -rf "$stage"' EXIT
cd "$stage"
mkdir -p strata/cli strata/record/preload
cp "$build/src/cli/strata" strata/cli
strip --strip-debug -o strata/record/preload/libstrata-record-heap.so \
  "$build/src/record/preload/libstrata-record-heap.so"
cp "$here/shop.c" .
cc -O2 -gdwarf-4 -D_GNU_SOURCE -pthread -fno-optimize-sibling-calls -fno-ipa-cp -fno-ipa-sra shop.c -o shop

strata/cli/strata record --heap --archive sources -o example.er -- ./shop

python3 "$here/neutralize.py" example.er
tar --sort=name --owner=0 --group=0 --numeric-owner -c example.er | zstd -19 -q -f -o "$here/../example.er.tar.zst"
