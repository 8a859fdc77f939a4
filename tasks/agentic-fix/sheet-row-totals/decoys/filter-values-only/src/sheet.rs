use std::collections::{BTreeMap, BTreeSet};

use crate::cell::Cell;
use crate::graph::Graph;
use crate::reference::Range;
use crate::{eval, Address, Error, Fault, Value};

#[derive(Debug, Default)]
pub struct Sheet {
    pub(crate) cells: BTreeMap<Address, Cell>,
    values: BTreeMap<Address, Value>,
    graph: Graph,
}

impl Sheet {
    pub fn new() -> Sheet {
        Sheet::default()
    }

    /// Types `input` into a cell; blank input clears it. Returns the cells that
    /// now show something else, each once, so that a screen can redraw just those.
    pub fn set(&mut self, address: Address, input: &str) -> Result<Vec<Address>, Error> {
        let cell = Cell::parse(input)?;
        self.put(address, cell);
        Ok(self.recalculate(BTreeSet::from([address])))
    }

    /// What was typed into a cell.
    pub fn input(&self, address: Address) -> &str {
        self.cells.get(&address).map_or("", |cell| &cell.input)
    }

    pub fn value(&self, address: Address) -> &Value {
        self.values.get(&address).unwrap_or(&Value::Blank)
    }

    /// How many columns and rows are in use.
    pub fn size(&self) -> (u32, u32) {
        self.cells.keys().fold((0, 0), |(cols, rows), address| {
            (cols.max(address.col + 1), rows.max(address.row + 1))
        })
    }

    /// Builds a sheet with one recalculation at the end.
    pub(crate) fn from_inputs(inputs: Vec<(Address, String)>) -> Result<Sheet, Error> {
        let mut sheet = Sheet::new();
        for (address, input) in inputs {
            sheet.put(address, Cell::parse(&input)?);
        }
        sheet.recalculate(sheet.cells.keys().copied().collect());
        Ok(sheet)
    }

    /// The values in a range, without visiting cells that were never filled.
    pub(crate) fn values_in(&self, range: Range) -> impl Iterator<Item = &Value> {
        self.values
            .range(range.start..=range.end)
            .filter(move |(address, _)| (range.start.row..=range.end.row).contains(&address.row))
            .map(|(_, value)| value)
    }

    fn put(&mut self, address: Address, cell: Option<Cell>) {
        match cell {
            Some(cell) => {
                self.graph.link(address, cell.expr.reads());
                self.cells.insert(address, cell);
            }
            None => {
                self.graph.unlink(address);
                self.cells.remove(&address);
            }
        }
    }

    fn recalculate(&mut self, mut stale: BTreeSet<Address>) -> Vec<Address> {
        let plan = self.graph.plan(&stale);
        let mut changed = Vec::new();
        for address in plan.ordered {
            if !stale.contains(&address) {
                continue;
            }
            let value = match self.cells.get(&address) {
                Some(cell) => eval::calculate(&cell.expr, self),
                None => Value::Blank,
            };
            if self.store(address, value) {
                stale.extend(self.graph.readers_of(address));
                changed.push(address);
            }
        }
        for address in plan.cyclic {
            if self.store(address, Value::Fault(Fault::Cycle)) {
                changed.push(address);
            }
        }
        changed
    }

    fn store(&mut self, address: Address, value: Value) -> bool {
        let changed = *self.value(address) != value;
        self.values.insert(address, value);
        changed
    }
}
