use crate::ast::Op;
use crate::Error;

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Number(f64),
    Text(String),
    /// A function name, a reference or a boolean, in upper case.
    Word(String),
    Op(Op),
    Mark(char),
}

/// Two-character symbols come first, so that `<=` is not read as `<`.
const OPERATORS: [Op; 12] = {
    use Op::*;
    [Ne, Le, Ge, Eq, Lt, Gt, Join, Add, Sub, Mul, Div, Pow]
};

pub fn tokenize(source: &str) -> Result<Vec<Token>, Error> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let (token, length) = match first {
            '(' | ')' | ',' | ':' => (Token::Mark(first), 1),
            '"' => text(rest)?,
            '0'..='9' | '.' => {
                let digits = leading(rest, |c| c.is_ascii_digit() || c == '.');
                let bad = |_| Error::Formula(format!("{digits} is not a number"));
                (Token::Number(digits.parse().map_err(bad)?), digits.len())
            }
            'A'..='Z' | 'a'..='z' | '$' => {
                let word = leading(rest, |c| c.is_ascii_alphanumeric() || c == '$');
                (Token::Word(word.to_ascii_uppercase()), word.len())
            }
            _ => match OPERATORS.iter().find(|op| rest.starts_with(op.symbol())) {
                Some(op) => (Token::Op(*op), op.symbol().len()),
                None => return Err(Error::Formula(format!("unexpected {first:?}"))),
            },
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn leading(source: &str, keep: impl Fn(char) -> bool) -> &str {
    &source[..source.find(|c| !keep(c)).unwrap_or(source.len())]
}

fn text(source: &str) -> Result<(Token, usize), Error> {
    let mut text = String::new();
    let mut chars = source.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        if c == '"' && chars.next_if(|(_, next)| *next == '"').is_none() {
            return Ok((Token::Text(text), at + 1));
        }
        text.push(c);
    }
    Err(Error::Formula("text has no closing quote".into()))
}
