use formula::evaluate;

#[test]
fn sums_go_from_left_to_right() {
    assert_eq!(evaluate("10 - 4 - 3"), Some(3));
    assert_eq!(evaluate("20 - 5 + 2 - 1"), Some(16));
}

#[test]
fn products_go_from_left_to_right() {
    assert_eq!(evaluate("100 / 10 / 5"), Some(2));
    assert_eq!(evaluate("7 * 3 / 2 * 4"), Some(40));
}

#[test]
fn powers_go_from_right_to_left() {
    assert_eq!(evaluate("2 ^ 3 ^ 2"), Some(512));
    assert_eq!(evaluate("1 + 2 ^ 2 ^ 3 * 2"), Some(513));
}

#[test]
fn precedence_and_brackets_hold() {
    assert_eq!(evaluate("30 - 2 * 3 ^ 2 - (4 - 1)"), Some(9));
}

#[test]
fn bad_formulas_have_no_value() {
    for formula in ["", "1 +", "(1", "1)", "1 / 0", "2 ^ 64", "2 ^ (0 - 1)"] {
        assert_eq!(evaluate(formula), None, "{formula}");
    }
}
