FROM debian:trixie-slim
# The bun and node toolchains have the same Dockerfile, so that they share this layer.
RUN apt-get update \
 && apt-get install -y --no-install-recommends nodejs npm ca-certificates curl procps \
 && rm -rf /var/lib/apt/lists/*
