use std::fmt;
use std::str::FromStr;

use crate::Error;

const COLUMNS: i64 = 18_278;
const ROWS: i64 = 1_000_000;

/// The position of a cell, counted from zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub col: u32,
    pub row: u32,
}

impl Address {
    /// The address so many columns right and rows down, if that is on the sheet.
    pub fn offset(self, cols: i64, rows: i64) -> Option<Address> {
        let col = i64::from(self.col) + cols;
        let row = i64::from(self.row) + rows;
        ((0..COLUMNS).contains(&col) && (0..ROWS).contains(&row)).then_some(Address {
            col: col as u32,
            row: row as u32,
        })
    }
}

pub fn column_name(col: u32) -> String {
    let mut letters = Vec::new();
    let mut rest = col + 1;
    while rest > 0 {
        rest -= 1;
        letters.push(char::from(b'A' + (rest % 26) as u8));
        rest /= 26;
    }
    letters.iter().rev().collect()
}

fn column_index(letters: &str) -> Option<u32> {
    if !(1..=3).contains(&letters.len()) || !letters.bytes().all(|b| b.is_ascii_alphabetic()) {
        return None;
    }
    let mut index = 0;
    for letter in letters.to_ascii_uppercase().bytes() {
        index = index * 26 + u32::from(letter - b'A');
    }
    Some(if letters.len() > 1 { index + 26 } else { index })
}

fn row_index(digits: &str) -> Option<u32> {
    let number: u32 = digits.parse().ok()?;
    (1..=ROWS).contains(&i64::from(number)).then(|| number - 1)
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Address, Error> {
        let split = text.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
        let (letters, digits) = text.split_at(split);
        match (column_index(letters), row_index(digits)) {
            (Some(col), Some(row)) => Ok(Address { col, row }),
            _ => Err(Error::Address(text.to_string())),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", column_name(self.col), self.row + 1)
    }
}
