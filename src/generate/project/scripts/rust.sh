# rustup would try to fetch whatever version the project pins.
if command -v rustup >/dev/null; then
  mkdir -p /opt/bench/bin && ln -sf "$(rustc --print sysroot)"/bin/* /opt/bench/bin/
fi

find . -name Cargo.toml -execdir touch empty.rs \;
cd @HOME@
@FETCH@
cargo vendor --respect-source-config /opt/bench/vendor 2>/tmp/vendor.log >/opt/bench/cargo.toml ||
  { tail -n 30 /tmp/vendor.log; exit 1; }
# A manifest names a private registry, whose address only the host's configuration may have.
[[ ! -f ~/.cargo/config.toml ]] ||
  awk '/^ *\[/ { keep = /\[registries\./ } keep && /^ *(\[|index)/' ~/.cargo/config.toml >>/opt/bench/cargo.toml
# Cargo compares times, and an image keeps them only to the second.
find /opt/bench/vendor -exec touch -hd 2001-01-01 {} + 2>/dev/null || true

# From here on as in a sandbox. Each gets a copy of the compiled crates, so they are kept only if small.
mkdir -p "$CARGO_HOME"
{ echo 'net.offline = true'; cat /opt/bench/cargo.toml; } >"$CARGO_HOME/config.toml"
warm() { timeout 600 cargo "$@" --quiet @SELECTION@ 2>>/tmp/warm.log; }
if warm build && warm test --tests --no-run; then
  # An empty library must never pass for the built source, so all that Cargo knows of the project's own crates goes.
  @CLEAN_OWN_CRATES@
  (($(du -sm "$CARGO_TARGET_DIR" | cut -f1) > 200)) || mv "$CARGO_TARGET_DIR" /opt/bench/target
elif needed=$(grep -oE '[^ ]+ requires rustc [0-9.]+' /tmp/warm.log | sort -Vk4 | tail -n 1); then
  echo "The dependency $needed, and the sandbox has $(rustc -V | cut -d' ' -f2)." \
    "Set rust-version to ${needed##* } in Cargo.toml, or add --image rust:${needed##* }."
  exit 1
fi
