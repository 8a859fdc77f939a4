toolchain: node
base: ../../codebases/relay
difficulty: hard
tags: [async, concurrency]
