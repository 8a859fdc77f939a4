toolchain: rust
