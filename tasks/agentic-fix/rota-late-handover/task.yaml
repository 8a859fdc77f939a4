toolchain: go
base: ../../codebases/rota
difficulty: hard
tags: [time-zones, daylight-saving]
