use versions::{newest, Version};

fn assert_ascending(texts: &[&str]) {
    for pair in texts.windows(2) {
        let (earlier, later) = (Version::parse(pair[0]).unwrap(), Version::parse(pair[1]).unwrap());
        assert!(earlier < later && later > earlier, "{} should come before {}", pair[0], pair[1]);
    }
}

#[test]
fn a_release_follows_its_pre_releases() {
    assert_ascending(&["1.3.9", "1.4.0-rc.1", "1.4.0", "1.4.1-alpha", "1.10.0"]);
}

#[test]
fn numbers_go_by_value() {
    assert_ascending(&["2.0.0-beta.9", "2.0.0-beta.10", "2.0.0-beta.10.2", "2.0.0-beta.10.11"]);
}

#[test]
fn words_go_as_text() {
    assert_ascending(&["1.0.0-alpha", "1.0.0-beta", "1.0.0-rc", "1.0.0-rc10", "1.0.0-rc9"]);
}

#[test]
fn a_number_comes_before_a_word() {
    assert_ascending(&["1.0.0-a", "1.0.0-a.900", "1.0.0-a.1b", "1.0.0-a.b"]);
}

#[test]
fn the_newest_is_found() {
    assert_eq!(newest(&["1.4.0", "latest", "1.4.0-rc.1"]), Some("1.4.0"));
    assert_eq!(newest(&["1.4"]), None);
}
