toolchain: node
base: ../../codebases/relay
difficulty: medium
tags: [async, caching]
