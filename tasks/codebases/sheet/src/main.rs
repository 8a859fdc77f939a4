use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use sheet::csv;

const USAGE: &str = "usage: sheet FILE [set CELL INPUT | copy FROM TO]... [formulas]";

fn run(args: &[&str]) -> Result<String, Box<dyn Error>> {
    let (path, mut rest) = args.split_first().ok_or(USAGE)?;
    let text = fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let mut sheet = csv::load(&text).map_err(|error| format!("{path}: {error}"))?;
    loop {
        rest = match rest {
            [] => return Ok(csv::values(&sheet)),
            ["formulas"] => return Ok(csv::formulas(&sheet)),
            ["set", cell, input, rest @ ..] => {
                sheet.set(cell.parse()?, input)?;
                rest
            }
            ["copy", from, to, rest @ ..] => {
                sheet.copy(from.parse()?, to.parse()?)?;
                rest
            }
            _ => return Err(USAGE.into()),
        };
    }
}

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    match run(&args.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(output) => {
            print!("{output}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("sheet: {error}");
            ExitCode::FAILURE
        }
    }
}
