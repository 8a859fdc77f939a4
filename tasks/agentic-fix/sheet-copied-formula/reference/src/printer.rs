use crate::ast::Expr;
use crate::Value;

/// Formula text, without the leading `=`, that parses back to `expr`.
pub fn print(expr: &Expr) -> String {
    match expr {
        Expr::Literal(Value::Text(text)) => format!("\"{}\"", text.replace('"', "\"\"")),
        Expr::Literal(value) => value.to_string(),
        Expr::Cell(reference) => reference.to_string(),
        Expr::Range(a, b) => format!("{a}:{b}"),
        Expr::Negate(inner) => format!("-{}", operand(inner, u8::MAX)),
        Expr::Binary(op, left, right) => {
            let left = operand(left, op.precedence());
            let right = operand(right, op.precedence() + 1);
            format!("{left}{}{right}", op.symbol())
        }
        Expr::Call(name, args) => {
            let args: Vec<String> = args.iter().map(print).collect();
            format!("{name}({})", args.join(","))
        }
    }
}

fn operand(expr: &Expr, precedence: u8) -> String {
    match expr {
        Expr::Binary(op, ..) if op.precedence() < precedence => format!("({})", print(expr)),
        _ => print(expr),
    }
}
