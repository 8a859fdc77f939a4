#[test]
fn add_prints_the_sum() {
    let mut kv = std::process::Command::new(env!("CARGO_BIN_EXE_kv"));
    assert_eq!(kv.args(["--file", "unused", "add", "count", "2"]).output().unwrap().stdout, b"2\n");
}
