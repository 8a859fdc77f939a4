use crate::reference::{Range, Reference};
use crate::{Address, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Join,
    Add,
    Sub,
    Mul,
    Div,
    Pow,
}

impl Op {
    pub fn symbol(self) -> &'static str {
        match self {
            Op::Eq => "=",
            Op::Ne => "<>",
            Op::Lt => "<",
            Op::Le => "<=",
            Op::Gt => ">",
            Op::Ge => ">=",
            Op::Join => "&",
            Op::Add => "+",
            Op::Sub => "-",
            Op::Mul => "*",
            Op::Div => "/",
            Op::Pow => "^",
        }
    }

    /// Higher binds tighter.
    pub fn precedence(self) -> u8 {
        match self {
            Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge => 1,
            Op::Join => 2,
            Op::Add | Op::Sub => 3,
            Op::Mul | Op::Div => 4,
            Op::Pow => 5,
        }
    }
}

#[derive(Debug, Clone)]
pub enum Expr {
    Literal(Value),
    Cell(Reference),
    Range(Reference, Reference),
    Negate(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    Call(String, Vec<Expr>),
}

/// Everything that a formula may read.
#[derive(Debug, Clone, Default)]
pub struct Reads {
    pub cells: Vec<Address>,
    pub ranges: Vec<Range>,
}

impl Expr {
    pub fn reads(&self) -> Reads {
        let mut reads = Reads::default();
        let mut pending = vec![self];
        while let Some(expr) = pending.pop() {
            match expr {
                Expr::Literal(_) => {}
                Expr::Cell(reference) => reads.cells.push(reference.address),
                Expr::Range(a, b) => reads.ranges.push(Range::between(a.address, b.address)),
                Expr::Negate(inner) => pending.push(inner),
                Expr::Binary(_, left, right) => pending.extend([&**left, &**right]),
                Expr::Call(_, args) => pending.extend(args),
            }
        }
        reads
    }

    /// A copy with every reference replaced, or `None` if `change` refuses one.
    pub fn rewrite(&self, change: &dyn Fn(Reference) -> Option<Reference>) -> Option<Expr> {
        let boxed = |expr: &Expr| expr.rewrite(change).map(Box::new);
        Some(match self {
            Expr::Literal(_) => self.clone(),
            Expr::Cell(reference) => Expr::Cell(change(*reference)?),
            Expr::Range(a, b) => Expr::Range(change(*a)?, change(*b)?),
            Expr::Negate(inner) => Expr::Negate(boxed(inner)?),
            Expr::Binary(op, left, right) => Expr::Binary(*op, boxed(left)?, boxed(right)?),
            Expr::Call(name, args) => {
                let args = args.iter().map(|arg| arg.rewrite(change));
                Expr::Call(name.clone(), args.collect::<Option<_>>()?)
            }
        })
    }
}
