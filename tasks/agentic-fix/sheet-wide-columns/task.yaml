toolchain: rust
base: ../../codebases/sheet
difficulty: easy
tags: [parsing, off-by-one]
