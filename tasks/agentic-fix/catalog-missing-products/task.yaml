toolchain: go
base: ../../codebases/catalog
difficulty: easy
tags: [paging, off-by-one]
