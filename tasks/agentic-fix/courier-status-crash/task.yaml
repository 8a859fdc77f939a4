toolchain: go
base: ../../codebases/courier
difficulty: hard
tags: [concurrency, data-race]
env:
  GOFLAGS: -race
