# shellcheck shell=bash
# Builds ./planted, and finds its marked lines.
# SPDX-License-Identifier: GPL-3.0-or-later
: "${here:?}"

line() {
  grep -n "/\* $1 \*/" "$here/support/planted.c" | cut -d: -f1
}

options=(-O2 -w)
has_device nvidia || options+=(-fplugin-arg-offramp-gpu=none)
offramp-gcc "${options[@]}" "$here/support/planted.c" -o planted
