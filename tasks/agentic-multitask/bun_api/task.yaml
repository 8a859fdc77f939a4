toolchain: bun
