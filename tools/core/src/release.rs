//! The names of Hermes releases, and their order.

use std::fmt;

use serde::{Deserialize, Serialize};

/// `0.17.0`, `250829098.0.17`, or `2025-07-07-RNv0.81.0` from the years without numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Release(String);

impl Release {
    pub fn new(name: &str) -> Self {
        Self(name.to_owned())
    }

    /// The release that a tag of the Hermes repository names.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let name = tag.strip_prefix("hermes-")?;
        let name = match name.rsplit_once('-') {
            Some((dated, commit)) if commit.len() == 40 => dated,
            _ => name.strip_prefix('v').unwrap_or(name),
        };
        // A tag reaches git's command line and a folder's name.
        let is_plain =
            tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
        (is_plain && name.starts_with(|first: char| first.is_ascii_digit()))
            .then(|| Self::new(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Sorts from old to new. Dated releases came after 0.12.0 and before 0.14.0. They sort by
    /// the React Native in their name, since a patch of an old one can have a later date.
    pub fn rank(&self) -> Vec<u64> {
        let numbers = self.0.split(|other: char| !other.is_ascii_digit());
        let numbers = numbers.filter_map(|digits| digits.parse().ok());
        if self.0.find('-') == Some(4) && !self.0[..4].contains('.') {
            [0, 13].into_iter().chain(numbers.clone().skip(3)).chain(numbers.take(3)).collect()
        } else {
            numbers.collect()
        }
    }

    /// The name that V1 releases of one branch share: `250829098`. Other releases keep theirs.
    pub fn series(&self) -> &str {
        self.0.split('.').next().filter(|first| first.len() == 9).unwrap_or(&self.0)
    }

    /// Smaller is nearer: the longest shared start, then older before newer, then the least gap.
    /// An older VM is preferred because it has nothing that the wanted one lacks.
    pub fn distance_to(&self, wanted: &Self) -> impl Ord + use<> {
        let (own, wanted) = (self.rank(), wanted.rank());
        let shared = own.iter().zip(&wanted).take_while(|(left, right)| left == right).count();
        let is_newer = own > wanted;
        let gap: Vec<_> = own.iter().map(|&part| if is_newer { part } else { !part }).collect();
        (std::cmp::Reverse(shared), is_newer, gap)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_sort_as_numbers_with_dated_ones_in_their_place() {
        let names = [
            "0.9.0",
            "0.12.0",
            "2024-04-29-RNv0.73.8",
            "2024-02-20-RNv0.74.0",
            "2024-11-12-RNv0.76.2",
            "2025-07-07-RNv0.81.0",
            "0.14.1",
            "250829098.0.9",
            "250829098.0.17",
            "260318099.0.1",
        ];
        assert!(names.map(|name| Release::new(name).rank()).is_sorted_by(|old, new| old < new));
    }

    #[test]
    fn the_nearest_release_is_of_the_same_branch_and_rather_older() {
        let nearest = |names: &[&'static str]| {
            let wanted = Release::new("250829098.0.17");
            names.iter().copied().min_by_key(|name| Release::new(name).distance_to(&wanted))
        };
        assert_eq!(nearest(&["260318099.0.1", "250829098.0.30"]), Some("250829098.0.30"));
        assert_eq!(nearest(&["250829098.0.30", "250829098.0.18"]), Some("250829098.0.18"));
        let around = ["250829098.0.4", "250829098.0.9", "250829098.0.18"];
        assert_eq!(nearest(&around), Some("250829098.0.9"));
        assert_eq!(nearest(&["0.12.0", "0.17.0", "0.14.1"]), Some("0.17.0"));
    }
}
