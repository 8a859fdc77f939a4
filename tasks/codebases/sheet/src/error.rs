use std::fmt;

/// Input that was refused. The sheet is left as it was.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    Address(String),
    Formula(String),
    Csv(String),
    OffSheet,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Address(text) => write!(f, "{text:?} is not a cell address such as B7"),
            Error::Formula(reason) => write!(f, "bad formula: {reason}"),
            Error::Csv(reason) => write!(f, "bad CSV: {reason}"),
            Error::OffSheet => write!(f, "a reference would fall off the sheet"),
        }
    }
}

impl std::error::Error for Error {}
