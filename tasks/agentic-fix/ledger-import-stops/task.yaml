toolchain: go
base: ../../codebases/ledger
difficulty: medium
tags: [errors, error-wrapping]
