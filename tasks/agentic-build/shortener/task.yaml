toolchain: go-sqlite
difficulty: easy
