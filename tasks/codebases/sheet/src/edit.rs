use crate::{Address, Error, Sheet};

impl Sheet {
    /// Copies one cell over another, and returns what `set` would.
    pub fn copy(&mut self, from: Address, to: Address) -> Result<Vec<Address>, Error> {
        let cols = i64::from(to.col) - i64::from(from.col);
        let rows = i64::from(to.row) - i64::from(from.row);
        let input = match self.cells.get(&from) {
            Some(cell) => cell.rewritten(&|reference| reference.copied(cols, rows))?,
            None => String::new(),
        };
        self.set(to, &input)
    }
}
