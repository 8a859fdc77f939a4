//! Arithmetic on whole numbers.

use std::iter::Peekable;
use std::vec::IntoIter;

type Input = Peekable<IntoIter<char>>;

/// Evaluates `+`, `-`, `*`, `/`, `^` and brackets as mathematics does: `2 ^ 3 ^ 2` is 512.
/// Division drops the remainder, and spaces are ignored. There is no unary minus.
/// `None` for bad syntax, overflow, a negative exponent or division by zero.
pub fn evaluate(formula: &str) -> Option<i64> {
    let characters: Vec<char> = formula.chars().filter(|c| *c != ' ').collect();
    let mut input = characters.into_iter().peekable();
    let value = expression(&mut input, 1)?;
    input.next().is_none().then_some(value)
}

fn precedence(operator: char) -> u8 {
    match operator {
        '+' | '-' => 1,
        '*' | '/' => 2,
        '^' => 3,
        _ => 0,
    }
}

fn expression(input: &mut Input, lowest: u8) -> Option<i64> {
    let mut left = operand(input)?;
    while let Some(operator) = input.next_if(|c| precedence(*c) >= lowest) {
        let right = expression(input, precedence(operator))?;
        left = match operator {
            '+' => left.checked_add(right)?,
            '-' => left.checked_sub(right)?,
            '*' => left.checked_mul(right)?,
            '/' => left.checked_div(right)?,
            _ => left.checked_pow(u32::try_from(right).ok()?)?,
        };
    }
    Some(left)
}

fn operand(input: &mut Input) -> Option<i64> {
    if input.next_if_eq(&'(').is_some() {
        let value = expression(input, 1)?;
        return input.next_if_eq(&')').map(|_| value);
    }
    let mut digits = String::new();
    while let Some(digit) = input.next_if(char::is_ascii_digit) {
        digits.push(digit);
    }
    digits.parse().ok()
}
