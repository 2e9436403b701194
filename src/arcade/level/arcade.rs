//! A level with `game = "arcade"`: the file behind [`Rules`]. `docs/levels.md` is its reference.

use super::colors::ColorsTable;
use super::playable::{require_playable, require_room, require_sane_numbers};
use super::{bricks, measures};
use crate::arcade::*;
use crate::lab::Rect;
use crate::support::toml_file::TomlFile;
use anyhow::Result;
use glam::Vec2;
use serde::Deserialize;

const MAX_BALLS: usize = 100;
const MAX_PADDLES: usize = 16;
const MAX_WALLS: usize = 200;
const MAX_MOVING_WALLS: usize = 16;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ArcadeFile {
    court: CourtTable,
    colors: ColorsTable,
    walls: Vec<WallTable>,
    goals: Vec<GoalTable>,
    paddles: Vec<PaddleTable>,
    balls: Vec<BallTable>,
    bricks: Vec<bricks::Block>,
    serve: Serve,
    speed_up: SpeedUp,
    points: Points,
    end: End,
    power_ups: Option<PowerUpRules>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CourtTable {
    width: f32,
    height: f32,
    wall_thickness: f32,
    net: bool,
}

impl Default for CourtTable {
    fn default() -> Self {
        Self { width: 1024.0, height: 768.0, wall_thickness: 15.0, net: false }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AreaTable {
    x: Option<f32>,
    y: Option<f32>,
    width: f32,
    height: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WallTable {
    x: Option<f32>,
    y: Option<f32>,
    width: f32,
    height: f32,
    travel: Option<Vec<f32>>,
    speed: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GoalTable {
    edge: Edge,
    team: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PaddleTable {
    x: Option<f32>,
    y: Option<f32>,
    width: f32,
    height: f32,
    speed: f32,
    team: Option<u32>,
    control: Option<Control>,
    strength: Option<Strength>,
    moves: Option<Moves>,
    bounce: Option<Bounce>,
    area: Option<AreaTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BallTable {
    x: Option<f32>,
    y: Option<f32>,
    size: f32,
    velocity: Vec<f32>,
    #[serde(default)]
    delay: f32,
    #[serde(default)]
    shape: BallShape,
}

pub fn parse(file: &TomlFile) -> Result<Rules> {
    let level: ArcadeFile = file.parse_without(&[super::HEADING, &["next"]].concat())?;
    let CourtTable { width, height, wall_thickness, net } = level.court;
    let court = measures::court_size(file, width, height, wall_thickness)?;
    let reader = Reader { file, court };

    let goals = reader.list("goals", &level.goals, Edge::ALL.len(), Reader::goal)?;
    let closed = |edge| goals.iter().all(|goal| goal.edge != edge);
    let mut walls: Vec<Rect> = Edge::ALL
        .into_iter()
        .filter(|&edge| closed(edge))
        .map(|edge| edge.strip(court, wall_thickness))
        .collect();
    let (mut moving_walls, mut moving_keys) = (Vec::new(), Vec::new());
    for (index, wall) in reader.list("walls", &level.walls, MAX_WALLS, Reader::wall)?.into_iter().enumerate()
    {
        if wall.travel == Vec2::ZERO {
            walls.push(wall.rect);
            continue;
        }
        let key = format!("walls.{index}");
        file.require(
            moving_walls.len() < MAX_MOVING_WALLS,
            &key,
            format_args!("at most {MAX_MOVING_WALLS} walls may move"),
        )?;
        moving_walls.push(wall);
        moving_keys.push(key);
    }
    let [top, bottom, right, left] = Edge::ALL.map(|edge| if closed(edge) { wall_thickness } else { 0.0 });
    let (brick_keys, bricks): (Vec<String>, _) = bricks::lay(file, &level.bricks, court)?.into_iter().unzip();

    let has_kinds = level.power_ups.as_ref().is_none_or(|power_ups| !power_ups.kinds.is_empty());
    file.require(has_kinds, "power_ups", r#"[power_ups] needs `kinds`, such as ["wider", "multiball"]"#)?;

    let rules = Rules {
        court,
        field: Rect::xywh(left, top, width - left - right, height - top - bottom),
        net,
        walls,
        moving_walls,
        goals,
        paddles: reader.list("paddles", &level.paddles, MAX_PADDLES, Reader::paddle)?,
        balls: reader.list("balls", &level.balls, MAX_BALLS, Reader::ball)?,
        bricks,
        serve: level.serve,
        speed_up: level.speed_up,
        points: level.points,
        end: level.end,
        power_ups: level.power_ups.unwrap_or_default(),
        palette: level.colors.palette(file)?,
    };
    require_sane_numbers(file, &rules)?;
    require_room(file, &rules, brick_keys, moving_keys)?;
    require_playable(file, &rules)?;
    Ok(rules)
}

struct Reader<'a> {
    file: &'a TomlFile,
    court: Vec2,
}

impl Reader<'_> {
    fn list<T, U>(
        &self,
        name: &str,
        items: &[T],
        most: usize,
        read: fn(&Self, &str, &T) -> Result<U>,
    ) -> Result<Vec<U>> {
        let cause = format_args!("there are {} {name}, and the limit is {most}", items.len());
        self.file.require(items.len() <= most, &format!("{name}.{most}"), cause)?;
        items.iter().enumerate().map(|(index, item)| read(self, &format!("{name}.{index}"), item)).collect()
    }

    fn area(&self, key: &str, area: &AreaTable) -> Result<Rect> {
        let size = measures::size(self.file, key, area.width, area.height, self.court)?;
        measures::place(self.file, key, [area.x, area.y], size, self.court)
    }

    /// A wall that stays where it is has no travel.
    fn wall(&self, key: &str, wall: &WallTable) -> Result<MovingWallRules> {
        const USUAL_SPEED: f32 = 120.0;
        let &WallTable { x, y, width, height, .. } = wall;
        let rect = self.area(key, &AreaTable { x, y, width, height })?;
        let (travel_key, speed_key) = (format!("{key}.travel"), format!("{key}.speed"));
        self.file.require(
            wall.speed.is_none() || wall.travel.is_some(),
            &speed_key,
            "a wall with a `speed` needs a `travel`",
        )?;
        let travel = wall.travel.as_deref().unwrap_or(&[0.0, 0.0]);
        self.file.require(travel.len() == 2, &travel_key, "`travel` is two numbers, such as [0, 200]")?;
        let (travel, speed) = (Vec2::from_slice(travel), wall.speed.unwrap_or(USUAL_SPEED));
        let stays_in = Rect::new(Vec2::ZERO, self.court - rect.size).grown(0.01).contains(rect.pos + travel);
        self.file.require(stays_in, &travel_key, "this would take the wall out of the court")?;
        self.file.within(&speed_key, speed, 1.0..=MAX_SPEED)?;
        Ok(MovingWallRules { rect, travel, speed })
    }

    fn team(&self, key: &str, team: Option<u32>) -> Result<Team> {
        self.file.within(&format!("{key}.team"), team.unwrap_or(1), 1..=2)?;
        Ok(usize::from(team == Some(2)))
    }

    fn goal(&self, key: &str, goal: &GoalTable) -> Result<Goal> {
        Ok(Goal { edge: goal.edge, team: self.team(key, goal.team)? })
    }

    fn paddle(&self, key: &str, paddle: &PaddleTable) -> Result<PaddleRules> {
        let &PaddleTable { x, y, width, height, speed, .. } = paddle;
        let rect = self.area(key, &AreaTable { x, y, width, height })?;
        self.file.within(&format!("{key}.speed"), speed, 1.0..=MAX_SPEED)?;
        let area_key = format!("{key}.area");
        let area = paddle
            .area
            .as_ref()
            .map_or(Ok(Rect::new(Vec2::ZERO, self.court)), |area| self.area(&area_key, area))?;
        let inside = [rect.pos, rect.pos + rect.size].iter().all(|&corner| area.grown(0.01).contains(corner));
        self.file.require(inside, &area_key, "the paddle starts outside its area")?;
        Ok(PaddleRules {
            rect,
            speed,
            team: self.team(key, paddle.team)?,
            control: paddle.control.unwrap_or_default(),
            strength: paddle.strength.unwrap_or_default(),
            moves: paddle.moves.unwrap_or(if height >= width { Moves::Vertical } else { Moves::Horizontal }),
            bounce: paddle.bounce.unwrap_or_default(),
            area,
        })
    }

    fn ball(&self, key: &str, ball: &BallTable) -> Result<BallRules> {
        self.file.within(&format!("{key}.size"), ball.size, 1.0..=self.court.min_element() / 4.0)?;
        self.file.within(&format!("{key}.delay"), ball.delay, 0.0..=600.0)?;
        Ok(BallRules {
            rect: measures::place(self.file, key, [ball.x, ball.y], Vec2::splat(ball.size), self.court)?,
            velocity: measures::velocity(self.file, &format!("{key}.velocity"), &ball.velocity, MAX_SPEED)?,
            delay: ball.delay,
            shape: ball.shape,
        })
    }
}
