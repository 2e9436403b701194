//! The recording's file: two lines of heading, a line for each frame, and `end`.
//!
//! ```text
//! pong-lab recording 2
//! {"level_name":"lab","level":"...","options":{...},"game":null}
//! 0.016666668 W!+Up 8f3a01c2 512,300.5
//! end
//! ```
//!
//! A frame is its dt, its keys (`-` for none, `!` after one that is newly pressed), a checksum, and
//! where the mouse is, unless that is 0,0. Version 1 had no mouse and fewer keys, so it reads the same way.

use crate::app::launch::GameConfig;
use crate::arcade::ArcadeOptions;
use crate::arcade::level::Level;
use crate::lab::{Canvas, Key, Keys, Rect, Role, Shape, Vec2};
use crate::support::files::{self, MIB};
use crate::support::text;
use crate::support::toml_file::TomlFile;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

const KIND: &str = "pong-lab recording";
const VERSION: &str = "2";
const VERSIONS_READ: [&str; 2] = ["1", VERSION];
/// About half a day of play at 60 frames a second.
const MAX_BYTES: u64 = 128 * MIB;
/// Our own games never take a longer step, and the arcade's cost grows with it.
const MAX_DT: f32 = 0.25;

#[derive(Deserialize, Serialize)]
struct RecordingHeading {
    level_name: String,
    level: String,
    options: ArcadeOptions,
    /// The path given to `--game`.
    game: Option<PathBuf>,
    /// The fingerprint of that game's source. Not every recording has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    source_hash: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RecordedFrame {
    pub dt: f32,
    pub keys: Keys,
    pub checksum: u32,
}

impl RecordedFrame {
    /// The checksum covers where the walls, paddles and balls are, so a new look spoils no recording. Where
    /// there is no `canvas.ball`, one of the circles or images must be the ball, so it covers those too.
    pub fn new(dt: f32, keys: Keys, picture: &Canvas) -> Self {
        let has_no_ball = picture.boxes(Role::Ball).next().is_none();
        let others = picture.shapes.iter().filter(|_| has_no_ball).filter_map(|shape| match *shape {
            Shape::Circle { center, radius, .. } => Some(Rect::new(center, Vec2::splat(radius))),
            Shape::Image { rect, .. } => Some(rect),
            _ => None,
        });
        let mut hasher = crc32fast::Hasher::new();
        for rect in [Role::Wall, Role::Paddle, Role::Ball]
            .into_iter()
            .flat_map(|role| picture.boxes(role))
            .chain(others)
            .chain(picture.declarations.iter().map(|declared| declared.rect))
        {
            for number in [rect.pos.x, rect.pos.y, rect.size.x, rect.size.y] {
                hasher.update(&number.to_le_bytes());
            }
        }
        Self { dt, keys, checksum: hasher.finalize() }
    }

    fn line(&self) -> String {
        let name = |key: Key| format!("{}{}", key.name(), if self.keys.was_pressed(key) { "!" } else { "" });
        let keys = self.keys.iter().map(name).reduce(|all, key| all + "+" + &key);
        let Vec2 { x, y } = self.keys.mouse();
        let mouse = if self.keys.mouse() == Vec2::ZERO { String::new() } else { format!(" {x},{y}") };
        format!("{} {} {:08x}{mouse}\n", self.dt, keys.as_deref().unwrap_or("-"), self.checksum)
    }

    fn parse(line: &str, any_dt: bool) -> Result<Self> {
        let (dt, keys, checksum, mouse) = match line.split_whitespace().take(5).collect::<Vec<_>>()[..] {
            [dt, keys, checksum] => (dt, keys, checksum, "0,0"),
            [dt, keys, checksum, mouse] => (dt, keys, checksum, mouse),
            _ => bail!("a frame is a dt, keys and a checksum, and perhaps the mouse"),
        };
        let mouse =
            mouse.split_once(',').and_then(|(x, y)| Some(Vec2::new(x.parse().ok()?, y.parse().ok()?)));
        let mouse = mouse
            .filter(|mouse| mouse.is_finite())
            .context("the mouse is two numbers with a comma between")?;
        let dt = dt.parse().ok().filter(|dt| any_dt || (0.0..=MAX_DT).contains(dt));
        let dt = dt.with_context(|| format!("dt must be a number from 0 to {MAX_DT}"))?;
        let keys = keys.split('+').filter(|name| *name != "-").try_fold(
            Keys::NONE.pointing_at(mouse),
            |keys, name| {
                let key = Key::named(name.trim_end_matches('!'))?;
                Some(if name.ends_with('!') { keys.pressing(key) } else { keys.holding(key) })
            },
        );
        let checksum = u32::from_str_radix(checksum, 16).ok().filter(|_| checksum.len() == 8);
        Ok(Self {
            dt,
            keys: keys.context("one of these keys does not exist")?,
            checksum: checksum.context("a checksum is 8 hexadecimal digits")?,
        })
    }
}

#[derive(Debug)]
pub struct Recording {
    /// A student's game is not in the file: whoever plays this back adds the program.
    pub config: GameConfig,
    pub game: Option<PathBuf>,
    pub source_hash: Option<String>,
    pub frames: Vec<RecordedFrame>,
    /// Whether the file stops before `end`, as after a crash.
    pub cut_short: bool,
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &files::read_text(path, MAX_BYTES)?)
    }

    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut lines = text.split_inclusive('\n').zip(1usize..).filter(|(line, _)| !line.trim().is_empty());
        let version = lines.next().and_then(|(line, _)| line.strip_prefix(KIND)).map(str::trim);
        let version = version
            .with_context(|| format!("{name}:1: this is not a recording from `pong play --record`"))?;
        let shown = text::shortened(version, 20);
        ensure!(
            VERSIONS_READ.contains(&version),
            "{name}:1: this recording has version `{shown}`, and this pong reads versions 1 to {VERSION}"
        );

        let (line, number) = lines.next().unwrap_or(("", 2));
        let heading: RecordingHeading = serde_json::from_str(line)
            .with_context(|| format!("{name}:{number}: its level is damaged or cut off"))?;
        ensure!(heading.level.len() as u64 <= 3 * MIB, "{name}:{number}: its level is too large");
        let level = Level::parse(TomlFile::new(heading.level_name, heading.level));
        let level = level.with_context(|| format!("{name}:{number}: its level cannot be played"))?;

        let config = GameConfig { level, options: heading.options, program: None };
        let mut recording = Self {
            config,
            game: heading.game,
            source_hash: heading.source_hash,
            frames: Vec::new(),
            cut_short: true,
        };
        for (line, number) in lines {
            ensure!(recording.cut_short, "{name}:{number}: nothing may follow `end`");
            match RecordedFrame::parse(line, recording.game.is_some()) {
                Ok(frame) => recording.frames.push(frame),
                Err(_) if line.trim().eq_ignore_ascii_case("end") => recording.cut_short = false,
                // Half a last line is where the cut fell.
                Err(_) if !line.ends_with('\n') => {}
                Err(cause) => bail!("{name}:{number}: {cause}"),
            }
        }
        Ok(recording)
    }
}

/// Writes each frame as it happens, so that a crash loses none.
pub struct Recorder {
    path: PathBuf,
    file: File,
}

impl Recorder {
    pub fn create(path: &Path, config: &GameConfig, game: Option<&Path>) -> Result<Self> {
        let TomlFile { name, text } = config.level.file.clone();
        // Recordings get passed around, so the level's folder is left out.
        let level_name = Path::new(&name).file_name().unwrap_or_default().display().to_string();
        let heading = RecordingHeading {
            level_name,
            level: text,
            options: config.options,
            game: game.map(Path::to_owned),
            source_hash: config.program.as_ref().map(|program| program.source.hash()),
        };
        let mut recorder =
            Self { path: path.to_owned(), file: files::create_output(path, &format!("{KIND} {VERSION}"))? };
        recorder.write(&(serde_json::to_string(&heading)? + "\n"))?;
        Ok(recorder)
    }

    pub fn record(&mut self, frame: RecordedFrame) -> Result<()> {
        self.write(&frame.line())
    }

    pub fn finish(mut self) -> Result<()> {
        self.write("end\n")
    }

    fn write(&mut self, line: &str) -> Result<()> {
        self.file.write_all(line.as_bytes()).with_context(|| format!("cannot write {}", self.path.display()))
    }
}
