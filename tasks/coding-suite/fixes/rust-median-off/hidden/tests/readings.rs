use readings::{median, spread};

#[test]
fn an_even_count_gives_the_mean_of_the_middle() {
    assert_eq!(median(&[1, 2]), Some(1.5));
    assert_eq!(median(&[9, -4, -20, -3]), Some(-3.5));
}

#[test]
fn extreme_readings_are_exact() {
    assert_eq!(median(&[i32::MAX, i32::MAX - 1]), Some(2147483646.5));
    assert_eq!(median(&[i32::MIN, i32::MIN]), Some(-2147483648.0));
    assert_eq!(median(&[i32::MAX, i32::MIN]), Some(-0.5));
}

#[test]
fn an_odd_count_gives_the_middle() {
    assert_eq!(median(&[7, 1, 4]), Some(4.0));
    assert_eq!(median(&[]), None);
}

#[test]
fn the_spread_is_unchanged() {
    assert_eq!(spread(&[3, -2, 8]), Some(10));
}
