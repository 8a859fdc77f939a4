use sheet::{csv, Address, Sheet};

fn at(name: &str) -> Address {
    name.parse().unwrap()
}

fn shown(sheet: &Sheet, name: &str) -> String {
    sheet.value(at(name)).to_string()
}

/// One line holding the numbers 1 to `width`, then a line holding `formula`.
fn wide(width: u32, formula: &str) -> Sheet {
    let numbers: Vec<String> = (1..=width).map(|n| n.to_string()).collect();
    csv::load(&format!("{}\n{formula}\n", numbers.join(","))).unwrap()
}

#[test]
fn formulas_read_two_letter_columns() {
    for (formula, expected) in [
        ("=Z1", "26"),
        ("=AA1", "27"),
        ("=az1", "52"),
        ("=$BA$1", "53"),
        ("=CV1", "100"),
    ] {
        assert_eq!(shown(&wide(100, formula), "A2"), expected, "{formula}");
    }
}

#[test]
fn formulas_read_three_letter_columns() {
    for (formula, expected) in [("=ZZ1", "702"), ("=AAA1", "703"), ("=ABC1", "731")] {
        assert_eq!(shown(&wide(740, formula), "A2"), expected, "{formula}");
    }
}

#[test]
fn setting_a_far_column_leaves_the_near_one_alone() {
    let mut sheet = wide(40, "=C1");
    sheet.set(at("AC1"), "0").unwrap();
    assert_eq!(shown(&sheet, "A2"), "3");
    assert_eq!(sheet.input(Address { col: 28, row: 0 }), "0");
}

#[test]
fn a_copied_formula_can_cross_column_z() {
    let mut sheet = wide(30, "=Z1");
    sheet.copy(at("A2"), at("D2")).unwrap();
    assert_eq!(shown(&sheet, "D2"), "29");
}

#[test]
fn every_column_name_reads_back() {
    assert_eq!(
        at("ZZZ9"),
        Address {
            col: 18_277,
            row: 8
        }
    );
    for col in 0..18_278 {
        let address = Address { col, row: 4 };
        assert_eq!(at(&address.to_string()), address);
    }
}
