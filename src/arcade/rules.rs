//! What an arcade level says. A mode is this data and nothing else: no code asks which level it is.

use super::palette::Palette;
use crate::lab::Rect;
use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

pub const MAX_SPEED: f32 = 20_000.0;

/// 0 or 1. Files and screens count from 1.
pub type Team = usize;

#[derive(Clone, Debug)]
pub struct Rules {
    pub court: Vec2,
    /// The court within its outer walls.
    pub field: Rect,
    pub net: bool,
    /// Those along the edges that are not goals, and then the level's own.
    pub walls: Vec<Rect>,
    pub moving_walls: Vec<MovingWallRules>,
    pub goals: Vec<Goal>,
    pub paddles: Vec<PaddleRules>,
    pub balls: Vec<BallRules>,
    pub bricks: Vec<Brick>,
    pub serve: Serve,
    pub speed_up: SpeedUp,
    pub points: Points,
    pub end: End,
    pub power_ups: PowerUpRules,
    pub palette: Palette,
}

impl Rules {
    pub fn has_two_teams(&self) -> bool {
        self.paddles.iter().any(|paddle| paddle.team == 1)
    }

    pub fn has_a_person(&self, team: usize) -> bool {
        self.paddles.iter().any(|paddle| paddle.team == team && paddle.control != Control::Computer)
    }

    /// The strength of the first computer player, if there is one.
    pub fn strength(&self) -> Option<Strength> {
        self.paddles.iter().find(|paddle| paddle.control == Control::Computer).map(|paddle| paddle.strength)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct MovingWallRules {
    pub rect: Rect,
    /// It goes this far, and then back.
    pub travel: Vec2,
    pub speed: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub edge: Edge,
    /// Who defends it.
    pub team: Team,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    Top,
    Bottom,
    Right,
    Left,
}

impl Edge {
    pub const ALL: [Edge; 4] = [Edge::Top, Edge::Bottom, Edge::Right, Edge::Left];

    pub fn outwards(self) -> DVec2 {
        [DVec2::NEG_Y, DVec2::Y, DVec2::X, DVec2::NEG_X][self as usize]
    }

    /// A strip along this edge, inside the court.
    pub fn strip(self, court: Vec2, thickness: f32) -> Rect {
        let outwards = self.outwards().as_vec2();
        let size = Vec2::select(outwards.cmpeq(Vec2::ZERO), court, Vec2::splat(thickness));
        Rect::new((court - size) * outwards.max(Vec2::ZERO), size)
    }
}

#[derive(Clone, Debug)]
pub struct PaddleRules {
    pub rect: Rect,
    pub speed: f32,
    pub team: Team,
    pub control: Control,
    pub strength: Strength,
    pub moves: Moves,
    pub bounce: Bounce,
    /// Where it may go.
    pub area: Rect,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    /// Either set of keys.
    #[default]
    Player,
    Wasd,
    Arrows,
    /// It follows the mouse, or either set of keys.
    Mouse,
    Computer,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Strength {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Strength {
    pub const ALL: [Strength; 3] = [Strength::Easy, Strength::Normal, Strength::Hard];

    pub fn name(self) -> &'static str {
        ["easy", "normal", "hard"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Moves {
    Vertical,
    Horizontal,
    Both,
}

impl Moves {
    /// 1 on each axis that it may move along.
    pub fn axes(self) -> DVec2 {
        [DVec2::Y, DVec2::X, DVec2::ONE][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Bounce {
    /// As off a wall.
    #[default]
    Mirror,
    /// At an angle set by which of the paddle's eight segments is hit, as in 1972.
    Segments,
}

#[derive(Clone, Debug)]
pub struct BallRules {
    pub rect: Rect,
    pub velocity: Vec2,
    /// Seconds from the serve until this ball starts.
    pub delay: f32,
    pub shape: BallShape,
}

/// How a ball is drawn. It always bounces as a square.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum BallShape {
    #[default]
    Square,
    Round,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PowerUpRules {
    /// They fall in this order, and then again.
    pub kinds: Vec<PowerUp>,
    /// One falls for this many broken bricks or, where there are no bricks, returns.
    pub every: u32,
    /// How long one lasts, and how fast it falls.
    pub seconds: f32,
    pub speed: f32,
}

impl Default for PowerUpRules {
    fn default() -> Self {
        Self { kinds: Vec::new(), every: 4, seconds: 10.0, speed: 220.0 }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum PowerUp {
    Wider,
    Slower,
    Multiball,
    Sticky,
}

impl PowerUp {
    pub const ALL: [PowerUp; 4] = [PowerUp::Wider, PowerUp::Slower, PowerUp::Multiball, PowerUp::Sticky];

    pub fn name(self) -> &'static str {
        ["wider", "slower", "multiball", "sticky"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brick {
    pub rect: Rect,
    pub hits: u8,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Serve {
    pub countdown: f32,
    pub random: bool,
}

impl Default for Serve {
    fn default() -> Self {
        Self { countdown: 2.0, random: false }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SpeedUp {
    pub factor: f32,
    /// The hits of a rally at which `factor` applies. Empty means every hit.
    pub at_hits: Vec<u32>,
    pub per_second: f32,
    pub max: f32,
}

impl Default for SpeedUp {
    fn default() -> Self {
        Self { factor: 1.0, at_hits: Vec::new(), per_second: 0.0, max: MAX_SPEED }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Points {
    pub hit: u32,
    pub brick: u32,
    pub goal: u32,
}

impl Default for Points {
    fn default() -> Self {
        Self { hit: 0, brick: 10, goal: 1 }
    }
}

/// The game ends at the first of these to come true.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct End {
    pub lives: Option<u32>,
    pub score: Option<u32>,
    pub seconds: Option<f32>,
    pub no_bricks: bool,
}
