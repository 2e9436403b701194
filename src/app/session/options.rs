//! What a session is asked to play, and how.

use crate::arcade::Strength;
use crate::arcade::level::Listing;
use crate::arcade::scores::Scores;
use crate::student::LiveBuild;
use std::path::PathBuf;

pub struct SessionOptions {
    pub listing: Listing,
    pub strength: Option<Strength>,
    pub autoplay: bool,
    pub record: Option<PathBuf>,
    /// A student's game, to play in place of the lab's.
    pub live_build: Option<LiveBuild>,
    /// Whether the end of the game leads to a result screen, or closes the session.
    pub result_screen: bool,
    pub scores: Option<Scores>,
}

impl SessionOptions {
    /// The level with nothing added.
    pub fn new(listing: Listing) -> Self {
        Self {
            listing,
            strength: None,
            autoplay: false,
            record: None,
            live_build: None,
            result_screen: false,
            scores: None,
        }
    }

    /// A student's game on this level. Its window stays open, ready for their next save.
    pub fn for_student(listing: Listing, live_build: LiveBuild) -> Self {
        Self { live_build: Some(live_build), result_screen: true, ..Self::new(listing) }
    }
}
