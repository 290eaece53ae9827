# The manual agrees with itself and with the code.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

top=$testsuite/..

anchors() {
  sed -n 's/^#\+ //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'
}

for page in "$top/README" "$top"/doc/*.md; do
  while IFS='#' read -r file anchor; do
    target=${file:+${page%/*}/$file}
    [ -e "${target:=$page}" ] || fail "${page##*/} links to $file, which is missing"
    [ -n "$anchor" ] || continue
    anchors "$target" >headings
    grep -qxFe "$anchor" headings || fail "${page##*/}: $file has no #$anchor"
  done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page" || true)
  [[ $page == */README ]] || contains "$top/README" "\(doc/${page##*/}\)"
done

grep -rhoP '"\K(ACC|MIC|OFFLOAD|OFFRAMP)_[A-Z_]+(?=")' "$top/libruntime" | sort -u >variables
grep -rhoP 'ofr_(own|report)_setting\("\K\w+' "$top/libruntime" | sed 's/^/OFFRAMP_/' >>variables
grep -oP '^ +\{"\K[a-z-]+(?=", )' "$top/plugin/gcc/options.cc" | sed 's/^/-fplugin-arg-offramp-/' >>variables
contains variables ACC_DEVICE_TYPE
while read -r variable; do
  grep -qwe "$variable" "$top/doc/reference.md" || fail "doc/reference.md lacks $variable"
done <variables

"$testsuite/bench/chart" "$top/doc/performance.md" | cmp - "$top/doc/performance.svg" ||
  fail 'run testsuite/bench/chart doc/performance.md >doc/performance.svg'

for program in "$build"/bin/offramp-*; do
  [ -f "$top/doc/man/${program##*/}.1" ] || fail "${program##*/} has no man page"
done
contains "$build/doc/offramp.7" '^\\fB\\%ACC_DEVICE_TYPE'
