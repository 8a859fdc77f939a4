toolchain: bun
difficulty: 2
