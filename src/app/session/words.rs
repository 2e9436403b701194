//! What a session says: which keys to press, and how the game went.

use crate::app::launch::Running;
use crate::arcade::level::{Level, LevelKind};
use crate::arcade::scores::SavedScore;
use crate::arcade::{Control, Ending, Moves};
use crate::engine::KeyLabels;
use crate::engine::settings::Settings;
use anyhow::Result;

/// A line for each way of steering, and then the keys that always work.
pub fn keys(level: &Level, settings: &Settings, labels: &KeyLabels, escape_leaves: bool) -> Vec<String> {
    let bound = settings.bindings.map(|key| labels.of(key));
    let steering = |control, moves| {
        let ways = match moves {
            Moves::Vertical => 0..2,
            Moves::Horizontal => 2..4,
            Moves::Both => 0..4,
        };
        let [first, second] = [&bound[..4], &bound[4..]].map(|set| set[ways.clone()].join("/"));
        match control {
            Control::Player => Some(format!("{first} or {second}: move")),
            Control::Wasd => Some(format!("{first}: first player")),
            Control::Arrows => Some(format!("{second}: second player")),
            Control::Mouse => Some(format!("The mouse, {first} or {second}: move")),
            Control::Computer => None,
        }
    };
    let mut lines: Vec<String> = match &level.kind {
        LevelKind::Lab(_) => steering(Control::Player, Moves::Vertical).into_iter().collect(),
        LevelKind::Arcade(rules) => {
            rules.paddles.iter().filter_map(|paddle| steering(paddle.control, paddle.moves)).collect()
        }
    };
    lines.sort_by(|a, b| b.cmp(a));
    lines.dedup();
    lines.truncate(4);
    let leave = if escape_leaves { "Esc: leave" } else { "{P}, Esc: leave" };
    let effects = if matches!(level.kind, LevelKind::Arcade(_)) { "F2: effects   " } else { "" };
    lines.push(labels.spell(&format!("{{P}}: pause   {{M}}: mute   {effects}{leave}")));
    lines.push(labels.spell("{V}: VSync   {C}: cap   F3: timing   F11: fullscreen"));
    lines
}

pub fn title(game: &Running) -> &'static str {
    let Running::Arcade(arcade) = game else { return "Game over" };
    let has_player = |team| arcade.rules.has_a_person(team);
    match arcade.ending() {
        Some(Ending::Winner(team)) => match (has_player(team), has_player(1 - team)) {
            (true, false) => "You win",
            (false, true) => "The computer wins",
            _ => ["Team 1 wins", "Team 2 wins"][team],
        },
        Some(Ending::Undecided) if arcade.rules.has_two_teams() => "A draw",
        Some(Ending::Undecided) => "Time is up",
        Some(Ending::Lost) | None => "Game over",
    }
}

pub fn result(game: &Running, seconds: f32) -> String {
    match game {
        Running::Lab(_) => format!("The rally lasted {seconds:.1} s."),
        Running::Student(_) if !game.is_running() => {
            format!("Your game ended its loop after {seconds:.1} s.")
        }
        Running::Student(_) => format!("Your game ran for {seconds:.1} s."),
        Running::Arcade(arcade) => match (arcade.rules.has_two_teams(), arcade.referee.scores) {
            (true, [first, second]) => format!("The score is {first} to {second}, after {seconds:.1} s."),
            (false, [score, _]) => format!("You scored {score} in {seconds:.1} s."),
        },
    }
}

pub fn bests(saved: Result<SavedScore>, score: u32, won_in: Option<f64>) -> Vec<String> {
    let SavedScore { previous_best, previous_fastest, kept_aside } = match saved {
        Ok(saved) => saved,
        Err(error) => return vec![format!("The score was not saved: {error:#}")],
    };
    let best = match score {
        0 => None,
        _ if score > previous_best => Some("That is a new best score.".to_owned()),
        _ => Some(format!("Your best is {previous_best}.")),
    };
    let fastest = won_in.map(|seconds| match previous_fastest {
        Some(fastest) if fastest <= seconds => {
            format!("The ball was in play for {seconds:.1} s. Your fastest win took {fastest:.1} s.")
        }
        _ => format!("The ball was in play for {seconds:.1} s, which is your fastest win."),
    });
    let damage =
        kept_aside.map(|path| format!("The scores file was damaged. It is kept as {}.", path.display()));
    [best, fastest, damage].into_iter().flatten().collect()
}
