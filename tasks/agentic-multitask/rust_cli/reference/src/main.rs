mod disk;

use std::collections::BTreeMap;
use std::{env, io, process};

type Store = BTreeMap<String, String>;

/// An exit code and its message.
type Failure = (i32, String);

const MISSING: i32 = 1;
const USAGE: i32 = 2;
const DATA: i32 = 3;

fn checked(key: &str, code: i32) -> Result<String, Failure> {
    let allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '.' | '_');
    if (1..=64).contains(&key.len()) && key.chars().all(allowed) {
        Ok(key.to_string())
    } else {
        Err((code, format!("{key:?} is not a valid key")))
    }
}

fn integer(text: &str, code: i32) -> Result<i64, Failure> {
    text.parse().map_err(|_| (code, format!("{text:?} is not an integer")))
}

fn unreadable(error: io::Error) -> Failure {
    (DATA, error.to_string())
}

fn input() -> Result<String, Failure> {
    io::read_to_string(io::stdin()).map_err(unreadable)
}

/// Gives what to print.
fn apply(store: &mut Store, command: &[&str]) -> Result<String, Failure> {
    let missing = || (MISSING, "no such key".to_string());
    match *command {
        ["set", key] => drop(store.insert(checked(key, USAGE)?, input()?)),
        ["set", key, value] => drop(store.insert(checked(key, USAGE)?, value.to_string())),
        ["del", key] => drop(store.remove(&checked(key, USAGE)?).ok_or_else(missing)?),
        ["get", key] => return store.get(&checked(key, USAGE)?).cloned().ok_or_else(missing),
        ["list"] => return apply(store, &["list", ""]),
        ["list", prefix] => {
            let keys = store.keys().filter(|key| key.starts_with(prefix));
            return Ok(keys.map(|key| format!("{key}\n")).collect());
        }
        ["add", key, amount] => {
            let (key, amount) = (checked(key, USAGE)?, integer(amount, USAGE)?);
            let old = store.get(&key).map_or(Ok(0), |value| integer(value, DATA))?;
            let sum = old.checked_add(amount).ok_or((DATA, "the sum overflows".to_string()))?;
            store.insert(key, sum.to_string());
            return Ok(format!("{sum}\n"));
        }
        ["import"] => {
            let mut count = 0;
            for line in input()?.split('\n').filter(|line| !line.is_empty() && !line.starts_with('#')) {
                let (key, value) = line.split_once('=').ok_or((DATA, format!("{line:?} has no =")))?;
                store.insert(checked(key, DATA)?, value.to_string());
                count += 1;
            }
            return Ok(format!("imported {count}\n"));
        }
        _ => return Err((USAGE, "usage: kv [--file PATH] set|get|del|list|add|import ...".to_string())),
    }
    Ok(String::new())
}

fn run(arguments: &[&str]) -> Result<String, Failure> {
    let (path, command) = match arguments {
        ["--file", path, command @ ..] => (path.to_string(), command),
        _ => (env::var("KV_FILE").map_err(|_| (USAGE, "give --file or set KV_FILE".to_string()))?, arguments),
    };
    let before = disk::load(&path).map_err(unreadable)?;
    let mut store = before.clone();
    let output = apply(&mut store, command)?;
    if store != before {
        disk::save(&path, &store).map_err(unreadable)?;
    }
    Ok(output)
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(output) => print!("{output}"),
        Err((code, message)) => {
            eprintln!("kv: {message}");
            process::exit(code);
        }
    }
}
