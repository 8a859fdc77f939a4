# Sandboxes have no proxy. Set-up has the host's, or else Go's own.
[[ $GOPROXY != off ]] || unset GOPROXY

# Private modules come straight from their repositories.
if [[ -n ${GOPRIVATE:-}${GONOPROXY:-} ]] && ! command -v git >/dev/null && [[ -w /var/lib/dpkg ]]; then
  apt-get update -qq && apt-get install -qqy --no-install-recommends git >/dev/null
fi

@FETCH@
rm -rf "$GOMODCACHE/cache/vcs"

# Compiles each direct dependency: all of a small one, and the top package of a large one.
export GOCACHE=/opt/bench/go-build GOPROXY=off
for module in $(go list -m -e -f '{{if not (or .Main .Indirect .Replace)}}{{if .Dir}}{{.Path}}{{end}}{{end}}' all); do
  packages=$(go list -e -f '{{if not (or .Incomplete (eq .Name "main"))}}{{.ImportPath}}{{end}}' "$module/...") || continue
  (($(wc -l <<<"$packages") <= 20)) && echo "$packages" || echo "$module"
done 2>/dev/null | GOGC=400 xargs -r timeout 300 go list -e -export &>/dev/null || true
rm -f "$GOCACHE/trim.txt"
