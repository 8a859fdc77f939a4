//! Sheets as comma-separated text. The first field of the first line is A1.

use std::mem::take;

use crate::{Address, Error, Sheet};

pub fn load(text: &str) -> Result<Sheet, Error> {
    let mut inputs = Vec::new();
    for (row, record) in (0..).zip(records(text.trim_start_matches('\u{feff}'))?) {
        for (col, field) in (0..).zip(record) {
            inputs.push((Address { col, row }, field));
        }
    }
    Sheet::from_inputs(inputs)
}

/// What each cell shows.
pub fn values(sheet: &Sheet) -> String {
    write(sheet, |address| sheet.value(address).to_string())
}

/// What was typed into each cell. Loading this gives the same sheet back.
pub fn formulas(sheet: &Sheet) -> String {
    write(sheet, |address| sheet.input(address).to_string())
}

fn records(text: &str) -> Result<Vec<Vec<String>>, Error> {
    let (mut records, mut record, mut field) = (Vec::new(), Vec::new(), String::new());
    let mut quoted = false;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' if quoted && chars.next_if_eq(&'"').is_some() => field.push('"'),
            '"' if quoted || field.is_empty() => quoted = !quoted,
            _ if quoted => field.push(c),
            ',' => record.push(take(&mut field)),
            '\r' => {}
            '\n' => {
                record.push(take(&mut field));
                records.push(take(&mut record));
            }
            _ => field.push(c),
        }
    }
    if quoted {
        let row = records.len() + 1;
        return Err(Error::Csv(format!("row {row} has no closing quote")));
    }
    record.push(field);
    records.push(record);
    Ok(records)
}

fn write(sheet: &Sheet, text_at: impl Fn(Address) -> String) -> String {
    let (cols, rows) = sheet.size();
    let line = |row| {
        let fields = (0..cols).map(|col| quote(text_at(Address { col, row })));
        fields.collect::<Vec<_>>().join(",") + "\n"
    };
    (0..rows).map(line).collect()
}

fn quote(field: String) -> String {
    if field.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", field.replace('"', "\"\""))
    } else {
        field
    }
}
