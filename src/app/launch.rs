//! From a level to a running game: the lab's, the arcade, or a student's.

use crate::arcade::level::{Level, LevelKind};
use crate::arcade::{Arcade, ArcadeOptions};
use crate::engine::window::AssetFolder;
use crate::game::Game;
use crate::lab::{Canvas, Clock, Keys, Playable};
use crate::student::{Program, Remote};
use anyhow::Result;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// Everything that decides how a game goes, but for `(dt, keys)`.
#[derive(Clone, Debug)]
pub struct GameConfig {
    pub level: Level,
    pub options: ArcadeOptions,
    /// A student's game, which takes the place of the lab's.
    pub program: Option<Arc<Program>>,
}

pub enum Running {
    Lab(Game),
    Arcade(Box<Arcade>),
    Student(Box<Remote>),
}

/// Where a student's images and sounds are. A new build reads them again.
pub fn assets_of(program: &Program) -> AssetFolder {
    AssetFolder { path: program.assets(), as_of: program.built }
}

impl GameConfig {
    pub fn start(&self) -> Result<Running> {
        Ok(match (&self.level.kind, &self.program) {
            (_, Some(program)) => Running::Student(Box::new(Remote::start(
                program,
                self.level.lab_setup()?,
                self.options.seed,
            )?)),
            (LevelKind::Lab(setup), None) => Running::Lab(Game::new(setup)),
            (LevelKind::Arcade(rules), None) => Running::Arcade(Box::new(Arcade::new(rules, self.options))),
        })
    }
}

impl Running {
    /// The panic, hang or crash that stopped a student's game.
    pub fn fault(&self) -> Option<String> {
        if let Running::Student(remote) = self { remote.fault() } else { None }
    }

    /// The three calls of a frame that follow `delta_time`.
    pub fn finish_frame(&mut self, dt: f32, keys: Keys) -> Canvas {
        self.process_input(&keys);
        self.update(dt);
        self.picture()
    }

    /// A whole frame with a dt that is given, as in a replay. On a simulated clock it takes no time.
    pub fn step(&mut self, clock: &Clock, dt: f32, keys: Keys) -> Canvas {
        self.delta_time(clock);
        self.finish_frame(dt, keys)
    }

    pub fn picture(&self) -> Canvas {
        let mut picture = Canvas::default();
        self.draw(&mut picture);
        picture
    }
}

impl Deref for Running {
    type Target = dyn Playable;

    fn deref(&self) -> &Self::Target {
        match self {
            Running::Lab(game) => game,
            Running::Arcade(game) => &**game,
            Running::Student(game) => &**game,
        }
    }
}

impl DerefMut for Running {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Running::Lab(game) => game,
            Running::Arcade(game) => &mut **game,
            Running::Student(game) => &mut **game,
        }
    }
}
