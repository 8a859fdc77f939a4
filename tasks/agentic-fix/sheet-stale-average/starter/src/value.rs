use std::cmp::Ordering;
use std::fmt;

/// Why a formula has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Cycle,
    DivZero,
    Name,
    Num,
    Value,
}

/// What a cell shows.
#[derive(Debug, Clone)]
pub enum Value {
    Blank,
    Number(f64),
    Text(String),
    Bool(bool),
    Fault(Fault),
}

impl Value {
    pub(crate) fn number(&self) -> Result<f64, Fault> {
        match self {
            Value::Blank => Ok(0.0),
            Value::Number(number) => Ok(*number),
            Value::Bool(flag) => Ok(f64::from(*flag)),
            Value::Text(_) => Err(Fault::Value),
            Value::Fault(fault) => Err(*fault),
        }
    }

    pub(crate) fn finite(number: f64) -> Result<Value, Fault> {
        if number.is_finite() {
            Ok(Value::Number(number))
        } else {
            Err(Fault::Num)
        }
    }

    /// Spreadsheet order: numbers, then text, then booleans, then faults.
    fn compare(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Number(a), Value::Number(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
            (Value::Text(a), Value::Text(b)) => a.to_lowercase().cmp(&b.to_lowercase()),
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::Fault(a), Value::Fault(b)) => a.cmp(b),
            (Value::Blank, Value::Number(_)) => Value::Number(0.0).compare(other),
            (Value::Blank, Value::Text(_)) => Value::Text(String::new()).compare(other),
            (Value::Blank, Value::Bool(_)) => Value::Bool(false).compare(other),
            (Value::Blank, _) => self.rank().cmp(&other.rank()),
            (_, Value::Blank) => other.compare(self).reverse(),
            _ => self.rank().cmp(&other.rank()),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Value::Blank | Value::Number(_) => 0,
            Value::Text(_) => 1,
            Value::Bool(_) => 2,
            Value::Fault(_) => 3,
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.compare(other).is_eq()
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.compare(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Blank => Ok(()),
            // Adding zero turns -0 into 0.
            Value::Number(number) => write!(f, "{}", number + 0.0),
            Value::Text(text) => f.write_str(text),
            Value::Bool(flag) => f.write_str(if *flag { "TRUE" } else { "FALSE" }),
            Value::Fault(fault) => f.write_str(match fault {
                Fault::Cycle => "#CYCLE!",
                Fault::DivZero => "#DIV/0!",
                Fault::Name => "#NAME?",
                Fault::Num => "#NUM!",
                Fault::Value => "#VALUE!",
            }),
        }
    }
}
