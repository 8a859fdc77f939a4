use crate::Store;
use std::io;

pub fn load(_path: &str) -> io::Result<Store> {
    Ok(Store::new())
}

pub fn save(_path: &str, _store: &Store) -> io::Result<()> {
    Ok(())
}
