//! The menu: the levels, the timing lab and the settings.

use super::{Session, SessionOptions, SettingsPage};
use crate::app::launch::GameConfig;
use crate::arcade::level::{Level, LevelKind, Listing};
use crate::arcade::scores::{ScoreName, Scores};
use crate::arcade::{ArcadeOptions, Strength};
use crate::engine::pacing::{FrameTimer, LOOSE_MAX_DT};
use crate::engine::screen::{arrow_presses, cycle};
use crate::engine::settings::{Settings, SettingsFile};
use crate::engine::ui::{self, BODY, SCREEN, SMALL};
use crate::engine::{Controls, Input, Next, Screen};
use crate::lab::{Canvas, Clock, Key, Rect, Shape};
use crate::student::sandbox::Sandbox;
use crate::student::submission::Source;
use crate::student::{LiveBuild, Toolchain};
use crate::support::text;
use crate::support::watch::Watch;
use crate::timing_lab::TimingLab;
use anyhow::Result;
use glam::Vec2;
use std::path::{Path, PathBuf};

const VISIBLE_ROWS: usize = 12;
const ROW_HEIGHT: f32 = 46.0;
const PREVIEW: Rect = Rect::xywh(420.0, 130.0, 560.0, 420.0);

enum Choice {
    OwnGame(PathBuf),
    Play { listing: Listing, level: Box<Level>, strength: Option<Strength> },
    TimingLab,
    Settings,
    Quit,
}

struct Item {
    label: String,
    about: String,
    /// `None` for a level that cannot be played.
    choice: Option<Choice>,
}

pub struct Menu {
    items: Vec<Item>,
    level_saves: Watch<Vec<Item>>,
    selected: usize,
    scores: Option<Scores>,
    /// The selected level's first picture and best score, once they have been looked up.
    details: Option<(Canvas, Option<u32>)>,
    /// A game that is played from here may set a new best score.
    details_are_stale: bool,
    /// The student's game was chosen. It is built in the next frame, once this one has said so.
    building: bool,
    settings_file: SettingsFile,
    input: Input,
    timer: FrameTimer,
}

impl Menu {
    /// `project` is a student's, to offer first.
    pub fn new(scores: Option<Scores>, settings_file: SettingsFile, project: Option<PathBuf>) -> Self {
        let read = || {
            Listing::all().into_iter().map(|listing| (listing.read().ok(), listing.id)).collect::<Vec<_>>()
        };
        Self {
            items: items(project.as_deref()),
            level_saves: Watch::start(read(), read, move |_| items(project.as_deref())),
            building: false,
            selected: 0,
            scores,
            details: None,
            details_are_stale: true,
            settings_file,
            input: Input::default(),
            timer: FrameTimer::default(),
        }
    }

    /// Where the selected item leads.
    fn choose(&mut self, settings: &Settings) -> Result<Next> {
        Ok(match &self.items[self.selected].choice {
            Some(Choice::OwnGame(project)) => match own_game(project, settings) {
                Ok(session) => Next::Open(Box::new(session)),
                Err(error) => {
                    self.items[self.selected].about = format!("{error:#}");
                    Next::Stay
                }
            },
            Some(Choice::Play { listing, level, strength }) => {
                let options = SessionOptions {
                    strength: *strength,
                    result_screen: true,
                    scores: self.scores.clone(),
                    ..SessionOptions::new(listing.clone())
                };
                Next::Open(Box::new(Session::start(options, *level.clone(), settings.clone())?))
            }
            Some(Choice::TimingLab) => Next::Open(Box::new(TimingLab::new(0, false))),
            Some(Choice::Settings) => Next::Open(Box::new(SettingsPage::new(self.settings_file.clone()))),
            Some(Choice::Quit) => Next::Close,
            None => Next::Stay,
        })
    }

    fn look_up_details(&self, game_speed: f32) -> Option<(Canvas, Option<u32>)> {
        let Some(Choice::Play { listing, level, .. }) = &self.items[self.selected].choice else {
            return None;
        };
        let mut picture =
            GameConfig { level: *level.clone(), options: ArcadeOptions::default(), program: None }
                .start()
                .ok()?
                .picture();
        picture.shapes.retain(|shape| !matches!(shape, Shape::Text { .. }));
        Some((
            picture,
            self.scores.as_ref().and_then(|scores| scores.best(&ScoreName::of(listing, level), game_speed)),
        ))
    }

    fn draw_details(&self, canvas: &mut Canvas) {
        let item = &self.items[self.selected];
        let (Some(Choice::Play { level, strength, .. }), Some((picture, best))) =
            (&item.choice, &self.details)
        else {
            let color = if item.choice.is_some() { ui::INK } else { ui::CORAL };
            return ui::lines(
                canvas,
                &ui::wrap(&item.about, PREVIEW.size.x, BODY, 18),
                PREVIEW.pos,
                BODY,
                color,
            );
        };
        let place = ui::embed(canvas, picture, level.court(), PREVIEW);
        ui::outline(canvas, place(Rect::new(Vec2::ZERO, level.court())).grown(4.0), 1.0, ui::STEEL);
        let below = Vec2::new(PREVIEW.left(), PREVIEW.bottom() + 20.0);
        ui::lines(canvas, &ui::wrap(&item.about, PREVIEW.size.x, BODY, 3), below, BODY, ui::INK);
        let opponent = strength.map(|strength| format!("Opponent: < {} >", strength.name()));
        let extra = opponent.or(best.map(|best| format!("Best score: {best}")));
        canvas.text(&extra.unwrap_or_default(), below + Vec2::Y * 100.0, BODY, ui::AMBER);
    }
}

fn own_game(project: &Path, settings: &Settings) -> Result<Session> {
    let live_build =
        LiveBuild::open(Source::load(project)?, project, Toolchain::of_user()?, Sandbox::strongest())?;
    let listing = Listing::lab()?;
    let level = listing.load()?;
    Session::start(SessionOptions::for_student(listing, live_build), level, settings.clone())
}

fn items(project: Option<&Path>) -> Vec<Item> {
    let own = project.map(|project| Item {
        label: "Your game".into(),
        about: "Your src/game.rs. It starts again whenever you save.".into(),
        choice: Some(Choice::OwnGame(project.to_owned())),
    });
    let levels = Listing::all().into_iter().map(|listing| match listing.load() {
        Ok(level) => {
            let strength = if let LevelKind::Arcade(rules) = &level.kind { rules.strength() } else { None };
            let whose = if project.is_some() && level.lab_setup().is_ok() { " (model answer)" } else { "" };
            let (label, about) = (format!("{}{whose}", level.name), level.description.clone());
            Item { label, about, choice: Some(Choice::Play { listing, level: Box::new(level), strength }) }
        }
        Err(error) => {
            Item { label: format!("{} (error)", listing.id), about: format!("{error:#}"), choice: None }
        }
    });
    let others = [
        (
            "Timing lab",
            "Six short experiments that show, live, what delta time, a frame cap and VSync do.",
            Choice::TimingLab,
        ),
        (
            "Settings",
            "VSync, the cap, volume, fullscreen, game speed, reduced motion and keys.",
            Choice::Settings,
        ),
        ("Quit", "", Choice::Quit),
    ];
    let others = others.map(|(label, about, choice)| Item {
        label: label.into(),
        about: about.into(),
        choice: Some(choice),
    });
    own.into_iter().chain(levels).chain(others).collect()
}

impl Screen for Menu {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        self.timer.delta_time(clock, LOOSE_MAX_DT)
    }

    fn process_input(&mut self, input: Input) {
        self.input = input;
    }

    fn update(&mut self, _dt: f32, controls: &mut Controls) -> Result<Next> {
        if std::mem::take(&mut self.building) {
            return self.choose(&controls.settings);
        }
        if let Some(items) = self.level_saves.changes.try_iter().last() {
            let label = &self.items[self.selected].label;
            self.selected = items.iter().position(|item| item.label == *label).unwrap_or(0);
            (self.items, self.details_are_stale) = (items, true);
        }
        let keys = self.input.unbound_keys;
        let (right, down) = arrow_presses(keys);
        self.selected = cycle(self.selected, down, self.items.len());
        if let Some(Choice::Play { strength: Some(strength), .. }) = &mut self.items[self.selected].choice {
            *strength = Strength::ALL[cycle(*strength as usize, right, Strength::ALL.len())];
        }
        if self.details_are_stale || down != 0 {
            self.details = self.look_up_details(controls.settings.game_speed);
            self.details_are_stale = false;
        }
        if keys.was_pressed(Key::Enter) || keys.was_pressed(Key::Space) {
            self.details_are_stale = true;
            self.building = matches!(self.items[self.selected].choice, Some(Choice::OwnGame(_)));
            return if self.building { Ok(Next::Stay) } else { self.choose(&controls.settings) };
        }
        Ok(Next::close_if(keys.was_pressed(Key::Escape)))
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(ui::NIGHT);
        canvas.text("PONG LAB", Vec2::new(44.0, 36.0), 60.0, ui::INK);
        let first =
            self.selected.saturating_sub(VISIBLE_ROWS / 2).min(self.items.len().saturating_sub(VISIBLE_ROWS));
        for (row, (index, item)) in self.items.iter().enumerate().skip(first).take(VISIBLE_ROWS).enumerate() {
            let area =
                Rect::xywh(44.0, PREVIEW.top() - 4.0 + row as f32 * ROW_HEIGHT, 340.0, ROW_HEIGHT - 4.0);
            ui::list_row(canvas, area, &text::shortened(&item.label, 21), index == self.selected);
        }
        if first + VISIBLE_ROWS < self.items.len() {
            canvas.text(
                "more below",
                Vec2::new(68.0, PREVIEW.top() + VISIBLE_ROWS as f32 * ROW_HEIGHT),
                SMALL,
                ui::DIM,
            );
        }
        self.draw_details(canvas);
        if self.building {
            ui::banner(canvas, 300.0, "Building your game", &["The first time takes longer."]);
        }
        canvas.text(
            "Up/Down: choose   Enter: start   Esc: quit",
            Vec2::new(44.0, SCREEN.y - 46.0),
            SMALL,
            ui::DIM,
        );
    }
}
