use sheet::{csv, Address, Sheet};

fn at(name: &str) -> Address {
    name.parse().unwrap()
}

fn shown(sheet: &Sheet, name: &str) -> String {
    sheet.value(at(name)).to_string()
}

#[test]
fn a_row_total_reads_only_its_row() {
    let sheet = csv::load("5,6,=SUM(A1:B1)\n7,8,=SUM(A2:B2)\n9,1,=MAX(B3:A3)").unwrap();
    assert_eq!(csv::values(&sheet), "5,6,11\n7,8,15\n9,1,9\n");
}

#[test]
fn a_block_reads_only_its_rectangle() {
    let mut sheet = csv::load("1,2,3,4\n5,6,7,8\n9,10,11,12\n13,14,15,16").unwrap();
    for (formula, expected) in [
        ("=SUM(B2:C3)", "34"),
        ("=SUM(C2:B3)", "34"),
        ("=COUNT(A2:D3)", "8"),
        ("=SUM(B1:B4)", "32"),
    ] {
        sheet.set(at("F1"), formula).unwrap();
        assert_eq!(shown(&sheet, "F1"), expected, "{formula}");
    }
}

#[test]
fn a_fault_outside_the_range_does_not_spread() {
    let sheet = csv::load("2,3,=SUM(A1:B1)\n=1/0,=B2").unwrap();
    assert_eq!(csv::values(&sheet), "2,3,5\n#DIV/0!,#CYCLE!,\n");
}

#[test]
fn a_total_under_a_block_is_not_a_loop() {
    let mut sheet = csv::load("1,2\n3,4\n=SUM(A1:B2)").unwrap();
    assert_eq!(shown(&sheet, "A3"), "10");
    sheet.set(at("B1"), "12").unwrap();
    assert_eq!(shown(&sheet, "A3"), "20");
}

#[test]
fn a_summary_of_row_totals_is_not_a_loop() {
    let sheet = csv::load("1,2,=SUM(A1:B1)\n3,4,=SUM(A2:B2)\n=C1+C2").unwrap();
    assert_eq!(csv::values(&sheet), "1,2,3\n3,4,7\n10,,\n");
}

#[test]
fn a_total_above_a_block_is_not_a_loop() {
    let sheet = csv::load(",=SUM(A2:B3)\n1,2\n3,5").unwrap();
    assert_eq!(shown(&sheet, "B1"), "11");
}

#[test]
fn a_total_inside_its_own_block_is_a_loop() {
    let sheet = csv::load("1,2,3\n4,=SUM(A1:C3),6\n7,8,9").unwrap();
    assert_eq!(shown(&sheet, "B2"), "#CYCLE!");
}

#[test]
fn edits_reach_only_the_total_of_their_row() {
    let mut sheet = csv::load("1,,3,=SUM(A1:C1)\n4,5,6,=SUM(A2:C2)").unwrap();
    sheet.set(at("B1"), "50").unwrap();
    sheet.set(at("A2"), "").unwrap();
    assert_eq!(csv::values(&sheet), "1,50,3,54\n,5,6,11\n");
}
