# shellcheck shell=bash
# Builds a program of support/, whose lines are marked by comments.
# SPDX-License-Identifier: GPL-3.0-or-later
: "${here:?}"

# build NAME [OPTION...]: makes ./NAME from a copy of NAME.c.
build() {
  local options=(-O2 -w)
  has_device nvidia || options+=(-fplugin-arg-offramp-gpu=none)
  marked=$1.c
  cp "$here/support/$marked" .
  offramp-gcc "${options[@]}" "$marked" -o "$1" "${@:2}"
}

# line MARK, in the program that was built last.
line() {
  grep -n "/\* $1 \*/" "$marked" | cut -d: -f1
}

# counts NUMBER PATTERN FILE
counts() {
  [ "$(grep -acE -e "$2" "$3")" -eq "$1" ] || fail "not $1 lines match $2 in:"$'\n'"$(tail -n 30 "$3")"
}
