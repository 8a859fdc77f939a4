use crate::ast::{Expr, Op};
use crate::{functions, Fault, Sheet, Value};

/// The value of a whole cell, given that the cells it reads are up to date.
pub fn calculate(expr: &Expr, sheet: &Sheet) -> Value {
    // A loop counts even where it sits in the branch that an IF does not take.
    let reads = expr.reads();
    let cells = reads.cells.iter().map(|address| sheet.value(*address));
    let ranges = reads
        .ranges
        .iter()
        .flat_map(|range| sheet.values_in(*range));
    if cells
        .chain(ranges)
        .any(|value| matches!(value, Value::Fault(Fault::Cycle)))
    {
        return Value::Fault(Fault::Cycle);
    }
    match evaluate(expr, sheet) {
        Ok(Value::Blank) => Value::Number(0.0),
        Ok(value) => value,
        Err(fault) => Value::Fault(fault),
    }
}

pub fn evaluate(expr: &Expr, sheet: &Sheet) -> Result<Value, Fault> {
    match expr {
        Expr::Literal(value) => Ok(value.clone()),
        Expr::Cell(reference) => match sheet.value(reference.address) {
            Value::Fault(fault) => Err(*fault),
            value => Ok(value.clone()),
        },
        Expr::Range(..) => Err(Fault::Value),
        Expr::Negate(inner) => Value::finite(-evaluate(inner, sheet)?.number()?),
        Expr::Binary(op, a, b) => apply(*op, evaluate(a, sheet)?, evaluate(b, sheet)?),
        Expr::Call(name, args) => functions::call(name, args, sheet),
    }
}

fn apply(op: Op, left: Value, right: Value) -> Result<Value, Fault> {
    match op {
        Op::Eq => Ok(Value::Bool(left.compare(&right).is_eq())),
        Op::Ne => Ok(Value::Bool(left.compare(&right).is_ne())),
        Op::Lt => Ok(Value::Bool(left.compare(&right).is_lt())),
        Op::Le => Ok(Value::Bool(left.compare(&right).is_le())),
        Op::Gt => Ok(Value::Bool(left.compare(&right).is_gt())),
        Op::Ge => Ok(Value::Bool(left.compare(&right).is_ge())),
        Op::Join => Ok(Value::Text(format!("{left}{right}"))),
        Op::Add => Value::finite(left.number()? + right.number()?),
        Op::Sub => Value::finite(left.number()? - right.number()?),
        Op::Mul => Value::finite(left.number()? * right.number()?),
        Op::Div if right.number()? == 0.0 => Err(Fault::DivZero),
        Op::Div => Value::finite(left.number()? / right.number()?),
        Op::Pow => Value::finite(left.number()?.powf(right.number()?)),
    }
}
