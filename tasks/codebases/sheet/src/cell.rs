use crate::ast::Expr;
use crate::reference::Reference;
use crate::{parser, printer, Error, Value};

/// What was typed into a cell, and what it means.
#[derive(Debug, Clone)]
pub struct Cell {
    pub input: String,
    pub expr: Expr,
}

impl Cell {
    /// Blank input gives `None`.
    pub fn parse(input: &str) -> Result<Option<Cell>, Error> {
        let input = input.trim();
        let expr = match input.strip_prefix('=') {
            Some(formula) => parser::parse(formula)?,
            None if input.is_empty() => return Ok(None),
            None => Expr::Literal(constant(input)),
        };
        let input = input.to_string();
        Ok(Some(Cell { input, expr }))
    }

    /// The input of this cell with each reference passed through `change`.
    pub fn rewritten(
        &self,
        change: &dyn Fn(Reference) -> Option<Reference>,
    ) -> Result<String, Error> {
        if !self.input.starts_with('=') {
            return Ok(self.input.clone());
        }
        let expr = self.expr.rewrite(change).ok_or(Error::OffSheet)?;
        Ok(format!("={}", printer::print(&expr)))
    }
}

fn constant(input: &str) -> Value {
    match input.parse::<f64>() {
        Ok(number) if number.is_finite() => Value::Number(number),
        _ if input.eq_ignore_ascii_case("true") => Value::Bool(true),
        _ if input.eq_ignore_ascii_case("false") => Value::Bool(false),
        _ => Value::Text(input.to_string()),
    }
}
