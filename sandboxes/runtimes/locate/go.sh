root=$(go env GOROOT)
report version "$(GOTOOLCHAIN=local "$root/bin/go" env GOVERSION)"
report program go "$root/bin/go"
report program gofmt "$root/bin/gofmt"
report path "$root"
