toolchain: go
difficulty: 1
