# $1 is the compiler's command. With $2 = driver, sandboxes call the program behind any wrapper, shim or cache,
# which needs no configuration from the home directory. With $2 = wrapper, they call the command itself.
compiler=$1 mode=$2
export LC_ALL=C CCACHE_DISABLE=1
# These would add the user's own directories to the search paths.
unset {C,COMPILER_,C_INCLUDE_,CPLUS_INCLUDE_,LIBRARY_}PATH

report_compiler() {
  local command=$1 language=$2 names=$3 driver sysroot flags=() line name path
  line=$("$command" -### -E -x "$language" /dev/null 2>&1) || { echo "$line" >&2; return 1; }
  if [[ $line == *'"-cc1"'* ]]; then
    driver=$(sed -n 's/^ "\([^"]*\)" "-cc1".*/\1/p' <<<"$line")
    [[ $language == c ]] || flags+=(--driver-mode=g++)
    report path "$("$command" -print-resource-dir)"
  else
    driver=$("$command" -wrapper 'sh,-c,readlink /proc/$PPID/exe' -E -x "$language" /dev/null)
    sysroot=$("$command" -print-sysroot)
    [[ -z $sysroot ]] || flags+=("--sysroot=$sysroot")
    [[ $sysroot -ef / ]] || report path "$sysroot"
  fi
  report path "$driver"
  [[ $mode == driver ]] || driver=$(command -v "$command") flags=()
  for name in $names; do report script "$name" "$driver" "${flags[@]}"; done
  "$command" -E -v -x "$language" /dev/null 2>&1 | sed -n '/search starts here/,/^End of search/s/^ //p' |
    while read -r path; do report path "$path"; done
}

report_compiler "$compiler" c 'cc gcc'
case $compiler in cc) cxx=c++ ;; gcc) cxx=g++ ;; *) cxx=$compiler++ ;; esac
report_compiler "$cxx" c++ 'c++ g++' 2>/dev/null || true
# A distribution's GCC answers -dumpversion with its major version only, and clang has only that option.
report version "$("$compiler" -dumpfullversion -dumpversion)"

for name in cc1 cc1plus collect2 lto-wrapper as ld ar; do
  path=$(command -v "$("$compiler" -print-prog-name=$name)") || continue
  case $name in
  as | ld | ar) report program "$name" "$path" ;;
  *) report path "$path"; report path "${path%/*}" ;;
  esac
done

"$compiler" -print-search-dirs | sed -n 's/^libraries: =//p' | tr : '\n' | while read -r directory; do
  report path "$directory"
  # A shared prefix, such as conda's, keeps the user's packages beside the compiler's libraries.
  for path in "$directory"/{python3*/site-packages,node_modules}; do report hide "$path"; done
done
