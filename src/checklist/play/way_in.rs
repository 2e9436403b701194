//! What a player does to get from a new game into play: past a title, a menu, a countdown or a serve.

use super::run::{Run, SHORTEST_DT};
use crate::checklist::see::words;
use crate::lab::{Key, Keys, Start};

/// The seconds for which a key is held, where a tap is not enough.
const LONGEST_HOLD: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Tap(Key),
    Hold(Key),
    /// A click on the screen's `n`th line of text, wherever that is on this court, or else in the court's middle.
    Click(usize),
    /// Whatever the game's `to_start` says on this screen.
    AsDeclared,
}

impl Input {
    /// A tap's frames are so short that nothing gets far in them.
    pub fn give(self, run: &mut Run) {
        let click = |point| Keys::NONE.holding(Key::MouseLeft).pointing_at(point);
        let asked = run.picture.start;
        let keys = match (self, asked) {
            (Input::Tap(key) | Input::Hold(key), _) | (Input::AsDeclared, Some(Start::Press(key))) => {
                Keys::NONE.holding(key)
            }
            (Input::Click(index), _) => click(
                words::labels(&run.picture).get(index).copied().unwrap_or(run.track().setup.court / 2.0),
            ),
            (Input::AsDeclared, Some(Start::Click(point))) if point.is_finite() => click(point),
            (Input::AsDeclared, _) => Keys::NONE,
        };
        run.pass(SHORTEST_DT, keys);
        if matches!(self, Input::Hold(_) | Input::AsDeclared) {
            run.play_until(LONGEST_HOLD, |run| {
                let has_had_its_effect = self == Input::AsDeclared && run.picture.start != asked;
                if !has_had_its_effect {
                    run.pass(run.dt, keys);
                }
                has_had_its_effect
            });
        }
        run.pass(SHORTEST_DT, Keys::NONE);
    }

    fn in_words(self) -> String {
        match self {
            Input::Tap(key) => format!("pressed {}", key.name()),
            Input::Hold(key) => format!("held {}", key.name()),
            Input::Click(_) => "clicked".to_owned(),
            Input::AsDeclared => "did what `to_start` says".to_owned(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct WayIn {
    /// Each input, after the number of frames to wait before it.
    pub inputs: Vec<(usize, Input)>,
    /// The frames from the last input until play starts.
    pub last_wait: usize,
}

impl WayIn {
    pub fn take(&self, run: &mut Run) {
        let wait = |run: &mut Run, frames: usize| run.perform(&vec![run.frame(run.dt, Keys::NONE); frames]);
        for &(frames, input) in &self.inputs {
            wait(run, frames);
            run.look_afresh();
            input.give(run);
        }
        wait(run, self.last_wait);
        run.trace.track.start = run.track().last();
    }

    /// The inputs that may serve a ball that waits on this screen, from the likeliest.
    pub fn serves(&self, run: &Run) -> Vec<Input> {
        if run.picture.start.is_some() {
            return vec![Input::AsDeclared];
        }
        let last = self.inputs.last().map(|(_, input)| *input);
        let usual =
            [Input::Tap(Key::Space), Input::Tap(Key::Enter)].into_iter().filter(|&input| Some(input) != last);
        last.into_iter().chain(usual).collect()
    }

    /// The start of a story, such as "Pressed Space to start. ". It is empty if no input is needed.
    pub fn story(&self) -> String {
        let inputs: Vec<String> = self.inputs.iter().map(|(_, input)| input.in_words()).collect();
        if inputs.is_empty() {
            String::new()
        } else {
            format!("To start the game, {}. ", inputs.join(" and "))
        }
    }
}
