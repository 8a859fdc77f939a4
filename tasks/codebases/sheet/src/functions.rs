use crate::ast::Expr;
use crate::eval::evaluate;
use crate::reference::Range;
use crate::{Fault, Sheet, Value};

pub fn call(name: &str, args: &[Expr], sheet: &Sheet) -> Result<Value, Fault> {
    let number = |arg| evaluate(arg, sheet)?.number();
    let all = || numbers(args, sheet);
    match (name, args) {
        ("SUM", _) => Value::finite(all()?.iter().sum()),
        ("COUNT", _) => Value::finite(all()?.len() as f64),
        ("MIN", _) => Value::finite(all()?.into_iter().reduce(f64::min).unwrap_or(0.0)),
        ("MAX", _) => Value::finite(all()?.into_iter().reduce(f64::max).unwrap_or(0.0)),
        ("AVERAGE", _) => average(&all()?),
        ("IF", [test, yes, no]) => evaluate(if number(test)? != 0.0 { yes } else { no }, sheet),
        ("ABS", [arg]) => Value::finite(number(arg)?.abs()),
        ("LEN", [arg]) => Value::finite(evaluate(arg, sheet)?.to_string().chars().count() as f64),
        ("ROUND", [arg, digits]) => {
            let scale = 10f64.powi(number(digits)? as i32);
            Value::finite((number(arg)? * scale).round() / scale)
        }
        ("IF" | "ABS" | "LEN" | "ROUND", _) => Err(Fault::Value),
        _ => Err(Fault::Name),
    }
}

fn average(numbers: &[f64]) -> Result<Value, Fault> {
    if numbers.is_empty() {
        return Err(Fault::DivZero);
    }
    Value::finite(numbers.iter().sum::<f64>() / numbers.len() as f64)
}

/// The numbers among the arguments, with ranges spread out.
fn numbers(args: &[Expr], sheet: &Sheet) -> Result<Vec<f64>, Fault> {
    let mut values = Vec::new();
    for arg in args {
        match arg {
            Expr::Range(a, b) => {
                let range = Range::between(a.address, b.address);
                values.extend(sheet.values_in(range).cloned());
            }
            _ => values.push(evaluate(arg, sheet)?),
        }
    }
    values
        .iter()
        .filter(|value| matches!(value, Value::Number(_) | Value::Fault(_)))
        .map(Value::number)
        .collect()
}
