toolchain: go
base: ../../codebases/catalog
difficulty: hard
tags: [cache, invalidation, slices]
