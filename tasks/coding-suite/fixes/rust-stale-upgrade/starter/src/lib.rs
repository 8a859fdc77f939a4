//! Version numbers of the form 1.4.0 or 1.4.0-rc.1.

use std::cmp::Ordering;

/// Versions are ordered by their three numbers, and a pre-release comes before its release.
/// Pre-releases are compared one dot-separated label at a time: two numbers by value, two
/// words as ASCII text, and a number before a word. If one runs out of labels, it comes first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Version {
    numbers: [u64; 3],
    labels: Vec<String>,
}

impl Version {
    pub fn parse(text: &str) -> Option<Version> {
        let (core, labels) = match text.split_once('-') {
            Some((core, rest)) => (core, rest.split('.').map(String::from).collect()),
            None => (text, Vec::new()),
        };
        let numbers: Option<Vec<u64>> = core.split('.').map(|part| part.parse().ok()).collect();
        Some(Version { numbers: numbers?.try_into().ok()?, labels })
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.numbers.cmp(&other.numbers).then_with(|| self.labels.cmp(&other.labels))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The latest of these versions. Text that is not a version is passed over.
pub fn newest<'a>(offered: &[&'a str]) -> Option<&'a str> {
    offered
        .iter()
        .filter_map(|text| Some((Version::parse(text)?, *text)))
        .max()
        .map(|(_, text)| text)
}
