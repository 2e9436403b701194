//! What the menu offers.

use crate::arcade::level::{Level, LevelKind, Listing};
use crate::arcade::{Strength, campaign};
use std::path::{Path, PathBuf};

pub enum Choice {
    OwnGame(PathBuf),
    Play { listing: Listing, level: Box<Level>, strength: Option<Strength> },
    Campaign,
    TimingLab,
    Settings,
    Quit,
}

pub struct Item {
    pub label: String,
    pub about: String,
    /// `None` for a level that cannot be played.
    pub choice: Option<Choice>,
}

/// `project` is a student's, to offer first.
pub fn all(project: Option<&Path>) -> Vec<Item> {
    let item = |label: &str, about: &str, choice| Item {
        label: label.into(),
        about: about.into(),
        choice: Some(choice),
    };
    let listings = Listing::all().into_iter().filter(|listing| !campaign::includes(listing));
    let mut items: Vec<Item> = listings.map(|listing| of_level(listing, project.is_some())).collect();
    // A copy of a level starts out with the original's name.
    for index in 0..items.len() {
        let is_taken = items[..index].iter().any(|earlier| earlier.label == items[index].label);
        if let (true, Item { label, choice: Some(Choice::Play { listing, .. }), .. }) =
            (is_taken, &mut items[index])
        {
            *label = format!("{label} ({})", listing.id);
        }
    }
    items.insert(1, item("Campaign", "", Choice::Campaign));
    if let Some(project) = project {
        let about = "Your src/game.rs. It starts again whenever you save.";
        items.insert(0, item("Your game", about, Choice::OwnGame(project.to_owned())));
    }
    items.extend([
        item(
            "Timing lab",
            "Six short experiments that show, live, what delta time, a frame cap and VSync do.",
            Choice::TimingLab,
        ),
        item(
            "Settings",
            "VSync, the cap, volume, fullscreen, game speed, reduced motion and keys.",
            Choice::Settings,
        ),
        item("Quit", "", Choice::Quit),
    ]);
    items
}

fn of_level(listing: Listing, is_in_a_project: bool) -> Item {
    match listing.load() {
        Ok(level) => {
            let strength = if let LevelKind::Arcade(rules) = &level.kind { rules.strength() } else { None };
            let whose = if is_in_a_project && level.lab_setup().is_ok() { " (model answer)" } else { "" };
            let (label, about) = (format!("{}{whose}", level.name), level.description.clone());
            Item { label, about, choice: Some(Choice::Play { listing, level: Box::new(level), strength }) }
        }
        Err(error) => {
            Item { label: format!("{} (error)", listing.id), about: format!("{error:#}"), choice: None }
        }
    }
}
