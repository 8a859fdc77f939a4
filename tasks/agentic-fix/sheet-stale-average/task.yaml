toolchain: rust
base: ../../codebases/sheet
difficulty: hard
tags: [equality, recalculation]
