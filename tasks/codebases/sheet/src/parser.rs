use std::iter::Peekable;
use std::vec::IntoIter;

use crate::ast::{Expr, Op};
use crate::lexer::{tokenize, Token};
use crate::reference::Reference;
use crate::{Error, Value};

/// Parses a formula without its leading `=`.
pub fn parse(source: &str) -> Result<Expr, Error> {
    let mut parser = Parser(tokenize(source)?.into_iter().peekable());
    let expr = parser.expression(0)?;
    match parser.0.next() {
        None => Ok(expr),
        Some(_) => Err(Error::Formula("expected an operator".into())),
    }
}

struct Parser(Peekable<IntoIter<Token>>);

impl Parser {
    fn expression(&mut self, floor: u8) -> Result<Expr, Error> {
        let mut left = self.operand()?;
        while let Some(&Token::Op(op)) = self.0.peek() {
            if op.precedence() <= floor {
                break;
            }
            self.0.next();
            let right = self.expression(op.precedence())?;
            left = Expr::Binary(op, Box::new(left), Box::new(right));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr, Error> {
        match self.0.next() {
            Some(Token::Number(number)) => Ok(Expr::Literal(Value::Number(number))),
            Some(Token::Text(text)) => Ok(Expr::Literal(Value::Text(text))),
            Some(Token::Op(Op::Sub)) => Ok(Expr::Negate(Box::new(self.operand()?))),
            Some(Token::Word(word)) => self.word(word),
            Some(Token::Mark('(')) => {
                let inner = self.expression(0)?;
                self.expect(')')?;
                Ok(inner)
            }
            _ => Err(Error::Formula("expected a value".into())),
        }
    }

    fn word(&mut self, word: String) -> Result<Expr, Error> {
        if self.eat('(') {
            return Ok(Expr::Call(word, self.arguments()?));
        }
        if word == "TRUE" || word == "FALSE" {
            return Ok(Expr::Literal(Value::Bool(word == "TRUE")));
        }
        let first = reference(word)?;
        if !self.eat(':') {
            return Ok(Expr::Cell(first));
        }
        match self.0.next() {
            Some(Token::Word(word)) => Ok(Expr::Range(first, reference(word)?)),
            _ => Err(Error::Formula("expected a cell after ':'".into())),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Expr>, Error> {
        let mut args = Vec::new();
        while !self.eat(')') {
            if !args.is_empty() {
                self.expect(',')?;
            }
            args.push(self.expression(0)?);
        }
        Ok(args)
    }

    fn eat(&mut self, mark: char) -> bool {
        self.0.next_if_eq(&Token::Mark(mark)).is_some()
    }

    fn expect(&mut self, mark: char) -> Result<(), Error> {
        let missing = || Error::Formula(format!("expected {mark:?}"));
        self.eat(mark).then_some(()).ok_or_else(missing)
    }
}

fn reference(word: String) -> Result<Reference, Error> {
    Reference::parse(&word).ok_or(Error::Address(word))
}
