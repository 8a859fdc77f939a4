use runs::{decode, encode};

#[test]
fn long_runs_are_decoded() {
    assert_eq!(decode("12a"), Some("a".repeat(12)));
    assert_eq!(decode("30x105y"), Some("x".repeat(30) + &"y".repeat(105)));
}

#[test]
fn a_length_applies_to_one_character() {
    assert_eq!(decode("3ab2é").as_deref(), Some("aaabéé"));
}

#[test]
fn a_length_at_the_end_is_refused() {
    assert_eq!(decode("a12"), None);
}

#[test]
fn text_survives_a_round_trip() {
    let text = "w".repeat(1000) + "z  ";
    assert_eq!(encode(&text), "1000wz2 ");
    assert_eq!(decode(&encode(&text)), Some(text));
    assert_eq!(decode("").as_deref(), Some(""));
}
