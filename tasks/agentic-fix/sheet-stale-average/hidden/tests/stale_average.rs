use sheet::{csv, Address, Sheet};

fn at(name: &str) -> Address {
    name.parse().unwrap()
}

fn shown(sheet: &Sheet, name: &str) -> String {
    sheet.value(at(name)).to_string()
}

/// Makes an edit, and returns the names of the cells reported as changed.
fn edit(sheet: &mut Sheet, name: &str, input: &str) -> Vec<String> {
    let changed = sheet.set(at(name), input).unwrap();
    let mut names: Vec<String> = changed.iter().map(Address::to_string).collect();
    names.sort();
    names
}

#[test]
fn a_zero_typed_into_a_blank_counts() {
    let mut sheet = csv::load("9\n\n6\n=AVERAGE(A1:A3)\n=COUNT(A1:A3)\n=MIN(A1:A3)").unwrap();
    edit(&mut sheet, "A2", "0");
    assert_eq!(csv::values(&sheet), "9\n0\n6\n5\n3\n0\n");
}

#[test]
fn a_cleared_zero_stops_counting() {
    let mut sheet = csv::load("0\n14\n=AVERAGE(A1:A2)").unwrap();
    edit(&mut sheet, "A1", "");
    assert_eq!(shown(&sheet, "A3"), "14");
}

#[test]
fn false_typed_into_a_blank_reaches_its_readers() {
    let mut sheet = csv::load(",=LEN(A1)").unwrap();
    edit(&mut sheet, "A1", "FALSE");
    assert_eq!(shown(&sheet, "B1"), "5");
}

#[test]
fn a_change_of_letter_case_travels_down_a_chain() {
    let mut sheet = csv::load("mcadam,=A1,=B1&1,=C1&2").unwrap();
    edit(&mut sheet, "A1", "McAdam");
    assert_eq!(csv::values(&sheet), "McAdam,McAdam,McAdam1,McAdam12\n");
}

#[test]
fn comparisons_still_ignore_letter_case() {
    let sheet = csv::load("ann,ANN,=A1=B1,=A1<>B1,=A1<=B1,=A1>B1").unwrap();
    assert_eq!(csv::values(&sheet), "ann,ANN,TRUE,FALSE,TRUE,FALSE\n");
}

#[test]
fn a_blank_still_compares_equal_to_empty_values() {
    let sheet = csv::load(",=A1=0,=A1=\"\",=FALSE=A1,=A1<>0,=A1<1").unwrap();
    assert_eq!(csv::values(&sheet), ",TRUE,TRUE,TRUE,FALSE,TRUE\n");
}

#[test]
fn small_changes_are_reported_for_redrawing() {
    let mut sheet = csv::load("oslo,=A1,=LEN(A1)").unwrap();
    assert_eq!(edit(&mut sheet, "A1", "Oslo"), ["A1", "B1"]);
    assert_eq!(edit(&mut sheet, "D1", "0"), ["D1"]);
}

#[test]
fn cells_that_show_the_same_are_not_reported() {
    let mut sheet = csv::load("3,=A1>0,=B1&1").unwrap();
    assert_eq!(edit(&mut sheet, "A1", "4"), ["A1"]);
    assert!(edit(&mut sheet, "A1", "4").is_empty());
}
