# Fetches and compiles modernc.org/sqlite, which is pure Go: no C compiler, and no external linker.
mkdir app
mv go.mod go.sum app
cd app
cat >warm_test.go <<'GO'
package warm

import _ "modernc.org/sqlite"
GO

(
  [[ $GOPROXY == "file://$GOMODCACHE"* ]] && unset GOPROXY
  go mod tidy
  # Also fetches the version records, without which a requirement once dropped could not be added again.
  go list -m all >/dev/null
)

# Most of what was unpacked is for other platforms, or for the driver's own tests.
other_systems='darwin|freebsd|illumos|netbsd|openbsd|windows'
other_processors='386|arm|loong64|mips64le|ppc64le|riscv64|s390x'
find "$GOMODCACHE" -name testdata -prune -exec rm -rf {} +
find "$GOMODCACHE/modernc.org" -regextype posix-extended \
  -regex ".*_($other_systems|$other_processors)(_amd64|_arm64)?\.go" -delete

# Only now, since the cache also indexes each module's files.
export GOCACHE=/opt/bench/go-build
go mod tidy
go test .
go vet .
rm -f "$GOCACHE/trim.txt"
