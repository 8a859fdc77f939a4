FROM debian:trixie-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends cargo rustc gcc libc6-dev ca-certificates curl procps \
 && rm -rf /var/lib/apt/lists/*
