use sheet::{csv, Address, Error, Sheet};

fn at(name: &str) -> Address {
    name.parse().unwrap()
}

fn shown(sheet: &Sheet, name: &str) -> String {
    sheet.value(at(name)).to_string()
}

fn result(formula: &str) -> String {
    let mut sheet = csv::load("4\n8\nnote\n\n3\n").unwrap();
    sheet.set(at("C1"), formula).unwrap();
    shown(&sheet, "C1")
}

#[test]
fn addresses_parse_and_print() {
    assert_eq!(at("c12"), Address { col: 2, row: 11 });
    assert_eq!(at("Z1").to_string(), "Z1");
    for bad in ["", "A", "7", "A0", "A1B", "ABCD1"] {
        assert!(bad.parse::<Address>().is_err(), "{bad}");
    }
}

#[test]
fn operators_follow_precedence() {
    assert_eq!(result("=1+2*3^2"), "19");
    assert_eq!(result("=10-4-3"), "3");
    assert_eq!(result("=-(A1+A2)/2"), "-6");
    assert_eq!(result("=A3&\": \"&A1+1"), "note: 5");
    assert_eq!(result("=A1*2=A2"), "TRUE");
    assert_eq!(result("=A1>=A2"), "FALSE");
}

#[test]
fn aggregates_skip_text_and_blanks() {
    assert_eq!(result("=SUM(A1:A5,10)"), "25");
    assert_eq!(result("=average(A5:A1)"), "5");
    assert_eq!(result("=COUNT(A1:A1000000)"), "3");
    assert_eq!(result("=MAX(A1:A5)-MIN(A1:A5)"), "5");
}

#[test]
fn scalar_functions() {
    assert_eq!(result("=IF(A1>5,1/0,\"low\")"), "low");
    assert_eq!(result("=ROUND(A2/A5,2)"), "2.67");
    assert_eq!(result("=ABS(-2)+LEN(A3)"), "6");
}

#[test]
fn faults_show_in_the_cell() {
    assert_eq!(result("=A1/A4"), "#DIV/0!");
    assert_eq!(result("=A3+1"), "#VALUE!");
    assert_eq!(result("=NOPE(1)"), "#NAME?");
}

#[test]
fn a_bad_formula_leaves_the_cell_alone() {
    let mut sheet = csv::load("5").unwrap();
    for bad in ["=", "=1+", "=(1", "=1 2", "=\"open", "=SUM(1,)", "=B1:"] {
        assert!(sheet.set(at("A1"), bad).is_err(), "{bad}");
    }
    assert_eq!(sheet.input(at("A1")), "5");
}

#[test]
fn an_edit_reaches_formulas_in_order() {
    let mut sheet = csv::load("=B1+C1,=C1*2,=D1+1,1").unwrap();
    let changed = sheet.set(at("D1"), "4").unwrap();
    assert_eq!(csv::values(&sheet), "15,10,5,4\n");
    assert_eq!(changed.len(), 4);
}

#[test]
fn filling_a_gap_updates_the_total() {
    let mut sheet = csv::load("1\n\n3\n=SUM(A1:A3)").unwrap();
    sheet.set(at("A2"), "6").unwrap();
    assert_eq!(shown(&sheet, "A4"), "10");
}

#[test]
fn a_loop_is_flagged_until_it_is_broken() {
    let mut sheet = csv::load("=B1,=A1,=B1+1").unwrap();
    assert_eq!(csv::values(&sheet), "#CYCLE!,#CYCLE!,#CYCLE!\n");
    sheet.set(at("B1"), "2").unwrap();
    assert_eq!(csv::values(&sheet), "2,2,3\n");
}

#[test]
fn copying_moves_references_that_are_not_pinned() {
    let mut sheet = csv::load("2,=(A1+1)*$A$1\n5").unwrap();
    sheet.copy(at("B1"), at("B2")).unwrap();
    assert_eq!(sheet.input(at("B2")), "=(A2+1)*$A$1");
    assert_eq!(shown(&sheet, "B2"), "12");
    assert_eq!(sheet.copy(at("B1"), at("A3")), Err(Error::OffSheet));
}

#[test]
fn csv_quoting_survives_a_round_trip() {
    let text = "\"a,b\",\"say \"\"hi\"\"\"\n\"two\nlines\",\"=MAX(1,2)\"\n";
    assert_eq!(csv::formulas(&csv::load(text).unwrap()), text);
    assert_eq!(
        csv::values(&csv::load("\u{feff}1,=A1\r\n").unwrap()),
        "1,1\n"
    );
    assert!(csv::load("\"open").is_err());
}
