toolchain: go-sqlite
