#!/bin/sh
# Writes the index fixture of a format: tests/stored/write-index.sh target/debug/buckshot 2
set -eu
program=$(realpath "$1")
stored=$(realpath "$(dirname "$0")")
archive=$stored/format-$2.tar.zst

work=$(mktemp -d /tmp/stored.XXXXXX)
trap 'rm -r "$work"' EXIT
cd "$work"
export HOME="$work/home"
unset XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME

zstd -dc "$stored/format-1.tar.zst" | tar -xf - list.mbox
"$program" index list.mbox --index index
"$program" export index > documents.jsonl
tar -cf - list.mbox index documents.jsonl | zstd -19 -qf -o "$archive"
