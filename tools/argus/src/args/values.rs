//! The values of flags that are more than a number or a path.

use std::{num::NonZeroUsize, str::FromStr};

use argus_core::{options::Shard, pattern::Pattern};

/// How many files run at once: `4`, or `50%` of the processors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Workers {
    Count(NonZeroUsize),
    Percent(NonZeroUsize),
}

impl Workers {
    pub(crate) fn of(self, processors: usize) -> usize {
        match self {
            Self::Count(count) => count.get(),
            Self::Percent(percent) => (processors.saturating_mul(percent.get()) / 100).max(1),
        }
    }
}

impl FromStr for Workers {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.strip_suffix('%') {
            Some(percent) => percent.parse().map(Self::Percent),
            None => text.parse().map(Self::Count),
        }
        .map_err(|_| "expected a positive number, or a percentage such as 50%")
    }
}

pub(super) fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text.split_once('/').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
    match numbers {
        Some((number @ 1.., total)) if number <= total => Ok(Shard { index: number - 1, total }),
        _ => Err("expected i/n with i from 1 to n, such as 1/4"),
    }
}

pub(crate) fn pattern(text: &str) -> Result<String, String> {
    Pattern::new(text).map(|_| text.to_owned()).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_of_the_processors_is_at_least_one() {
        let workers = |text: &str| text.parse::<Workers>().map(|workers| workers.of(8));
        assert_eq!(workers("3"), Ok(3));
        assert_eq!(workers("50%"), Ok(4));
        assert_eq!(workers("1%"), Ok(1));
        assert!(workers("0").is_err() && workers("half").is_err());
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!(shard("4/4"), Ok(Shard { index: 3, total: 4 }));
        assert!(["0/4", "5/4", "1/0", "1", "-1/2"].iter().all(|text| shard(text).is_err()));
    }
}
