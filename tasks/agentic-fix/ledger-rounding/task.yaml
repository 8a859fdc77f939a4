toolchain: go
base: ../../codebases/ledger
difficulty: medium
tags: [rounding, money]
