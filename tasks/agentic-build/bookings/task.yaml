toolchain: go-sqlite
difficulty: hard
