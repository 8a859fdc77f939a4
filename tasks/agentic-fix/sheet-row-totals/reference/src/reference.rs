use std::fmt;

use crate::address::{column_name, Address};

/// An address as written in a formula, where `$` pins the column or the row.
#[derive(Debug, Clone, Copy)]
pub struct Reference {
    pub address: Address,
    pub col_pinned: bool,
    pub row_pinned: bool,
}

impl Reference {
    pub fn parse(text: &str) -> Option<Reference> {
        let rest = text.strip_prefix('$').unwrap_or(text);
        let (letters, digits) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic())?);
        let row = digits.strip_prefix('$').unwrap_or(digits);
        Some(Reference {
            address: format!("{letters}{row}").parse().ok()?,
            col_pinned: text.starts_with('$'),
            row_pinned: digits.starts_with('$'),
        })
    }

    /// The reference as it reads once its formula is copied by this distance.
    pub fn copied(self, cols: i64, rows: i64) -> Option<Reference> {
        let cols = if self.col_pinned { 0 } else { cols };
        let rows = if self.row_pinned { 0 } else { rows };
        let address = self.address.offset(cols, rows)?;
        Some(Reference { address, ..self })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pin = |pinned| if pinned { "$" } else { "" };
        let Address { col, row } = self.address;
        write!(f, "{}{}", pin(self.col_pinned), column_name(col))?;
        write!(f, "{}{}", pin(self.row_pinned), row + 1)
    }
}

/// A block of cells, from its top left corner to its bottom right one.
#[derive(Debug, Clone, Copy)]
pub struct Range {
    pub start: Address,
    pub end: Address,
}

impl Range {
    pub fn between(a: Address, b: Address) -> Range {
        Range {
            start: Address {
                col: a.col.min(b.col),
                row: a.row.min(b.row),
            },
            end: Address {
                col: a.col.max(b.col),
                row: a.row.max(b.row),
            },
        }
    }

    pub fn contains(&self, address: Address) -> bool {
        (self.start.col..=self.end.col).contains(&address.col)
            && (self.start.row..=self.end.row).contains(&address.row)
    }
}
