use std::process::Command;
use std::{env, fs, process};

#[test]
fn a_value_is_there_until_it_is_deleted() {
    let file = env::temp_dir().join(format!("kv-test-{}", process::id()));
    let kv = |arguments: &[&str]| {
        let output = Command::new(env!("CARGO_BIN_EXE_kv")).env("KV_FILE", &file).args(arguments).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    assert_eq!(kv(&["add", "count", "2"]), (0, "2\n".into()));
    assert_eq!(kv(&["get", "count"]), (0, "2".into()));
    assert_eq!(kv(&["del", "count"]), (0, "".into()));
    assert_eq!(kv(&["get", "count"]), (1, "".into()));
    fs::remove_file(file).unwrap();
}
