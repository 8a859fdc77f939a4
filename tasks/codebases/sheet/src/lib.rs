//! A spreadsheet engine with incremental recalculation.

mod address;
mod ast;
mod cell;
pub mod csv;
mod edit;
mod error;
mod eval;
mod functions;
mod graph;
mod lexer;
mod parser;
mod printer;
mod reference;
mod sheet;
mod value;

pub use address::Address;
pub use error::Error;
pub use sheet::Sheet;
pub use value::{Fault, Value};
