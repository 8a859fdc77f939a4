toolchain: go
base: ../../codebases/ledger
difficulty: easy
tags: [wrong-field, dates]
