use crate::Store;
use std::{fs, io};

pub fn load(path: &str) -> io::Result<Store> {
    let text = fs::read_to_string(path).unwrap_or_default();
    let entries = text.lines().filter_map(|line| line.split_once('='));
    Ok(entries.map(|(key, value)| (key.to_string(), value.to_string())).collect())
}

pub fn save(path: &str, store: &Store) -> io::Result<()> {
    fs::write(path, store.iter().map(|(key, value)| format!("{key}={value}\n")).collect::<String>())
}
