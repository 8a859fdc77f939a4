toolchain: go-sqlite
difficulty: medium
