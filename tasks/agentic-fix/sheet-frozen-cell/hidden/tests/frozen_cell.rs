use sheet::{csv, Address, Sheet};

fn at(name: &str) -> Address {
    name.parse().unwrap()
}

fn shown(sheet: &Sheet, name: &str) -> String {
    sheet.value(at(name)).to_string()
}

fn edited(text: &str, edits: &[(&str, &str)]) -> Sheet {
    let mut sheet = csv::load(text).unwrap();
    for (name, input) in edits {
        sheet.set(at(name), input).unwrap();
    }
    sheet
}

#[test]
fn rewriting_a_formula_leaves_its_neighbours_live() {
    let sheet = edited("3,=A1*A1,=A1-1,=C1*10", &[("B1", "=A1+A1"), ("A1", "7")]);
    assert_eq!(csv::values(&sheet), "7,14,6,60\n");
}

#[test]
fn pointing_a_formula_elsewhere_leaves_its_neighbours_live() {
    let sheet = edited("1,2,=A1,=A1+B1", &[("C1", "=B1"), ("A1", "5"), ("B1", "9")]);
    assert_eq!(csv::values(&sheet), "5,9,9,14\n");
}

#[test]
fn clearing_a_formula_leaves_its_neighbours_live() {
    let sheet = edited("4,=A1,=A1/2", &[("B1", ""), ("A1", "12")]);
    assert_eq!(shown(&sheet, "C1"), "6");
}

#[test]
fn typing_a_number_over_a_formula_leaves_its_neighbours_live() {
    let sheet = edited("4,=A1,=A1+B1", &[("B1", "100"), ("A1", "8")]);
    assert_eq!(shown(&sheet, "C1"), "108");
}

#[test]
fn a_dropped_reference_does_not_count_towards_a_loop() {
    let sheet = edited("1,=A1,=A1+1", &[("B1", "30"), ("A1", "=B1*2")]);
    assert_eq!(csv::values(&sheet), "60,30,61\n");
}

#[test]
fn an_edit_reports_just_the_cells_that_changed() {
    let mut sheet = edited("1,=A1,=A1+1,=5+5", &[("B1", "=D1")]);
    let mut changed: Vec<String> = sheet
        .set(at("A1"), "2")
        .unwrap()
        .iter()
        .map(Address::to_string)
        .collect();
    changed.sort();
    assert_eq!(changed, ["A1", "C1"]);
}
