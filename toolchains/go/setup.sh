# Compiles the commonly used standard library once, so that a sandbox builds only the task's own code.
export GOCACHE=/opt/bench/go-build

core="bufio bytes cmp container/heap container/list context crypto/rand crypto/sha256 encoding/base64
  encoding/csv encoding/hex encoding/json errors flag fmt hash/fnv io log log/slog maps math math/big
  math/rand os os/signal path/filepath regexp slices sort strconv strings sync sync/atomic
  text/tabwriter time time/tzdata unicode"
web="database/sql embed html/template net/http net/http/httptest os/exec"

write_test() {
  { echo 'package warm'; printf 'import _ "%s"\n' "$@"; } >warm_test.go
}

go mod init warm
write_test $core $web
go test .
go vet .
if [[ $(go env CGO_ENABLED) == 1 ]]; then
  write_test $core
  go test -race .
fi
rm -f "$GOCACHE/trim.txt"
