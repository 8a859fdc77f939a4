root=$(rustc --print sysroot)
report version "$("$root/bin/rustc" -V)"
for name in rustc rustdoc rustfmt cargo-fmt cargo-clippy clippy-driver; do
  report program "$name" "$root/bin/$name"
done
# Nix packages Cargo apart from the compiler.
[[ -e $root/bin/cargo ]] && cargo=$root/bin/cargo || cargo=$(command -v cargo)
report program cargo "$cargo"
for path in "$root"/lib/rustlib{,/*/bin/rust-lld}; do report path "$path"; done
