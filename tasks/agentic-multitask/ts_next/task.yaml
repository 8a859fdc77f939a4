toolchain: node-next
limits:
  gate_seconds: 300
