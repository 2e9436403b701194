//! The campaign: the built-in levels that lead to one another, and how far the player has come.

use super::level::{BUILT_IN, Listing};
use super::scores::{ScoreName, Scores};

pub const NAME: &str = "campaign";

pub fn includes(listing: &Listing) -> bool {
    BUILT_IN.iter().any(|(id, _)| id.starts_with(NAME) && id.eq_ignore_ascii_case(&listing.id))
}

pub fn levels() -> Vec<Listing> {
    Listing::all().into_iter().filter(includes).collect()
}

/// How many of its levels have been won, up to the first that has not.
pub fn progress(scores: Option<&Scores>) -> usize {
    let is_won = |listing: &&Listing| {
        let name = listing.load().map(|level| ScoreName::of(listing, &level));
        scores.zip(name.ok()).is_some_and(|(scores, name)| scores.has_won(&name))
    };
    levels().iter().take_while(is_won).count()
}

/// The level to play now. After the last, it starts again.
pub fn current(scores: Option<&Scores>) -> Listing {
    let levels = levels();
    levels[progress(scores) % levels.len()].clone()
}
