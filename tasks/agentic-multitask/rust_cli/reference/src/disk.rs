//! Each entry is the key, a space, the value's length in bytes, a space, and the value.

use crate::Store;
use std::{fs, io};

fn parse(mut text: &str) -> Option<Store> {
    let mut store = Store::new();
    while !text.is_empty() {
        let (key, rest) = text.split_once(' ')?;
        let (length, rest) = rest.split_once(' ')?;
        let (value, rest) = rest.split_at_checked(length.parse().ok()?)?;
        store.insert(key.to_string(), value.to_string());
        text = rest;
    }
    Some(store)
}

pub fn load(path: &str) -> io::Result<Store> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Store::new()),
        text => parse(&text?).ok_or(io::Error::other("the store is damaged")),
    }
}

pub fn save(path: &str, store: &Store) -> io::Result<()> {
    let text: String = store.iter().map(|(key, value)| format!("{key} {} {value}", value.len())).collect();
    let draft = format!("{path}.draft");
    fs::write(&draft, text)?;
    fs::rename(draft, path)
}
