use std::collections::{BTreeMap, BTreeSet};

use crate::ast::Reads;
use crate::reference::Range;
use crate::Address;

/// Which formulas read which cells.
#[derive(Debug, Default)]
pub struct Graph {
    inputs: BTreeMap<Address, Vec<Address>>,
    readers: BTreeMap<Address, BTreeSet<Address>>,
    /// Ranges are kept whole, because one may span millions of cells.
    ranges: Vec<(Range, Address)>,
}

/// The cells that an edit can reach.
pub struct Plan {
    /// Each cell comes after the ones it reads.
    pub ordered: Vec<Address>,
    /// Cells on a loop or downstream of one.
    pub cyclic: Vec<Address>,
}

impl Graph {
    /// Records what `formula` reads, in place of whatever it read before.
    pub fn link(&mut self, formula: Address, reads: Reads) {
        self.unlink(formula);
        for input in &reads.cells {
            self.readers.entry(*input).or_default().insert(formula);
        }
        self.inputs.insert(formula, reads.cells);
        self.ranges
            .extend(reads.ranges.into_iter().map(|range| (range, formula)));
    }

    pub fn unlink(&mut self, formula: Address) {
        for input in self.inputs.remove(&formula).unwrap_or_default() {
            self.readers.entry(input).or_default().remove(&formula);
        }
        self.ranges.retain(|(_, reader)| *reader != formula);
    }

    pub fn readers_of(&self, address: Address) -> BTreeSet<Address> {
        let mut readers = self.readers.get(&address).cloned().unwrap_or_default();
        for (range, reader) in &self.ranges {
            if range.contains(address) {
                readers.insert(*reader);
            }
        }
        readers
    }

    pub fn plan(&self, edited: &BTreeSet<Address>) -> Plan {
        let mut waiting: BTreeMap<Address, usize> = edited.iter().map(|at| (*at, 0)).collect();
        let mut pending: Vec<Address> = edited.iter().copied().collect();
        while let Some(address) = pending.pop() {
            for reader in self.readers_of(address) {
                if !waiting.contains_key(&reader) {
                    pending.push(reader);
                }
                *waiting.entry(reader).or_default() += 1;
            }
        }

        let mut ordered = Vec::new();
        let mut ready: Vec<Address> = edited.iter().copied().collect();
        ready.retain(|address| waiting[address] == 0);
        while let Some(address) = ready.pop() {
            waiting.remove(&address);
            ordered.push(address);
            for reader in self.readers_of(address) {
                if let Some(count) = waiting.get_mut(&reader) {
                    *count -= 1;
                    if *count == 0 {
                        ready.push(reader);
                    }
                }
            }
        }
        let cyclic = waiting.into_keys().collect();
        Plan { ordered, cyclic }
    }
}
