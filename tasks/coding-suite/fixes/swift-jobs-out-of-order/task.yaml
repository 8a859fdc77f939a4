toolchain: swift
difficulty: 2
