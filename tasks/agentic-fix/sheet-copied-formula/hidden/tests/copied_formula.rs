use sheet::{csv, Address, Sheet};

fn at(name: &str) -> Address {
    name.parse().unwrap()
}

fn shown(sheet: &Sheet, name: &str) -> String {
    sheet.value(at(name)).to_string()
}

/// Copies `formula` from E1 to E2, beside two rows of the same numbers.
fn copied(formula: &str) -> Sheet {
    let mut sheet = csv::load("48,4,3,2\n48,4,3,2\n").unwrap();
    sheet.set(at("E1"), formula).unwrap();
    sheet.copy(at("E1"), at("E2")).unwrap();
    sheet
}

fn check(formula: &str, expected: &str) {
    let sheet = copied(formula);
    assert_eq!(shown(&sheet, "E1"), expected, "original of {formula}");
    assert_eq!(shown(&sheet, "E2"), expected, "copy of {formula}");
}

#[test]
fn a_copy_subtracts_a_whole_group() {
    check("=A1-(B1-C1)", "47");
    check("=A1-(B1+C1)", "41");
}

#[test]
fn a_copy_divides_by_a_whole_group() {
    check("=A1/(B1*C1)", "4");
    check("=A1/(B1/D1)", "24");
}

#[test]
fn a_copy_keeps_grouped_powers_and_comparisons() {
    check("=D1^(C1^D1)", "512");
    check("=TRUE=(A1>B1)", "TRUE");
    check("=FALSE=(A1<B1)", "TRUE");
    check("=A1<(B1<C1)", "TRUE");
}

#[test]
fn a_copy_keeps_groups_inside_calls() {
    check("=MAX(1,$A$1-(B1-(C1-D1)))", "45");
}

#[test]
fn a_copy_keeps_other_shapes_as_they_were() {
    check("=A1-B1-C1", "41");
    check("=D1^C1^D1", "64");
    check("=-(A1-B1)*(C1+D1)", "-220");
}

#[test]
fn a_copy_survives_saving_and_loading() {
    let saved = csv::formulas(&copied("=A1-(B1+D1)"));
    assert_eq!(shown(&csv::load(&saved).unwrap(), "E2"), "42");
}

#[test]
fn a_copy_reads_its_own_row() {
    let mut sheet = copied("=A1/(B1*C1)");
    sheet.set(at("C2"), "6").unwrap();
    assert_eq!(shown(&sheet, "E1"), "4");
    assert_eq!(shown(&sheet, "E2"), "2");
}
