//! A level with `game = "arcade"`: the file behind [`Rules`]. `docs/levels.md` is its reference.

use super::{bricks, measures};
use crate::arcade::sweep::Body;
use crate::arcade::*;
use crate::lab::Rect;
use crate::support::toml_file::TomlFile;
use anyhow::Result;
use glam::Vec2;
use serde::Deserialize;

const MAX_BALLS: usize = 100;
const MAX_PADDLES: usize = 16;
const MAX_WALLS: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ArcadeFile {
    court: CourtTable,
    walls: Vec<AreaTable>,
    goals: Vec<GoalTable>,
    paddles: Vec<PaddleTable>,
    balls: Vec<BallTable>,
    bricks: Vec<bricks::Block>,
    serve: Serve,
    speed_up: SpeedUp,
    points: Points,
    end: End,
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
}

pub fn parse(file: &TomlFile) -> Result<Rules> {
    let level: ArcadeFile = file.parse_without(super::HEADING)?;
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
    walls.extend(reader.list("walls", &level.walls, MAX_WALLS, Reader::area)?);
    let [top, bottom, right, left] = Edge::ALL.map(|edge| if closed(edge) { wall_thickness } else { 0.0 });
    let (brick_keys, bricks): (Vec<String>, _) = bricks::lay(file, &level.bricks, court)?.into_iter().unzip();

    let rules = Rules {
        court,
        field: Rect::xywh(left, top, width - left - right, height - top - bottom),
        net,
        walls,
        goals,
        paddles: reader.list("paddles", &level.paddles, MAX_PADDLES, Reader::paddle)?,
        balls: reader.list("balls", &level.balls, MAX_BALLS, Reader::ball)?,
        bricks,
        serve: level.serve,
        speed_up: level.speed_up,
        points: level.points,
        end: level.end,
    };
    require_sane_numbers(file, &rules)?;
    require_room(file, &rules, brick_keys)?;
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
        })
    }
}

fn require_sane_numbers(file: &TomlFile, Rules { serve, speed_up, end, .. }: &Rules) -> Result<()> {
    file.within("serve.countdown", serve.countdown, 0.0..=10.0)?;
    file.within("speed_up.factor", speed_up.factor, 1.0..=10.0)?;
    file.within("speed_up.per_second", speed_up.per_second, 0.0..=MAX_SPEED)?;
    file.within("speed_up.max", speed_up.max, 1.0..=MAX_SPEED)?;
    file.require(speed_up.at_hits.len() <= 100, "speed_up.at_hits", "`at_hits` may list at most 100 hits")?;
    end.lives.map_or(Ok(()), |lives| file.within("end.lives", lives, 1..=999))?;
    end.score.map_or(Ok(()), |score| file.within("end.score", score, 1..=1_000_000))?;
    end.seconds.map_or(Ok(()), |seconds| file.within("end.seconds", seconds, 1.0..=86_400.0))
}

/// Nothing may start inside anything else, except that walls may cross and balls may share a spot.
fn require_room(file: &TomlFile, rules: &Rules, brick_keys: Vec<String>) -> Result<()> {
    let mut taken: Vec<(&str, Body)> = rules.walls.iter().map(|&wall| ("wall", wall.into())).collect();
    let bricks = brick_keys.into_iter().zip(&rules.bricks).map(|(key, brick)| ("brick", key, brick.rect));
    let paddles = rules
        .paddles
        .iter()
        .enumerate()
        .map(|(index, paddle)| ("paddle", format!("paddles.{index}"), paddle.rect));
    let balls =
        rules.balls.iter().enumerate().map(|(index, ball)| ("ball", format!("balls.{index}"), ball.rect));
    for (name, key, rect) in bricks.chain(paddles).chain(balls) {
        // In `f32`, bricks with no gap between them can overlap by a hair.
        let tested = Body::from(if name == "brick" { rect.grown(-0.01) } else { rect });
        if let Some((other, _)) = taken.iter().find(|(_, body)| body.overlaps(tested)) {
            return Err(file.error(&key, format_args!("a {name} at {} starts in a {other}", rect.pos)));
        }
        if name != "ball" {
            taken.push((name, rect.into()));
        }
    }
    Ok(())
}

fn require_playable(file: &TomlFile, rules: &Rules) -> Result<()> {
    file.require(!rules.balls.is_empty(), "balls", "a level needs at least one [[balls]]")?;
    let has_team = |team| rules.paddles.iter().any(|paddle| paddle.team == team);
    file.require(has_team(0) || !has_team(1), "paddles", "team 2 has a paddle, but team 1 has none")?;
    for (index, goal) in rules.goals.iter().enumerate() {
        let repeated = rules.goals[..index].iter().any(|earlier| earlier.edge == goal.edge);
        file.require(!repeated, &format!("goals.{index}.edge"), "this edge is a goal already")?;
        file.require(goal.team == 0 || has_team(1), &format!("goals.{index}.team"), "team 2 has no paddle")?;
    }
    for (index, ball) in rules.balls.iter().enumerate() {
        let nears = |goal: &Goal| ball.velocity.as_dvec2().dot(goal.edge.outwards()).abs() >= 1.0;
        let cause = "this ball runs alongside the goals, so it would never reach one";
        file.require(
            rules.goals.is_empty() || rules.goals.iter().any(nears),
            &format!("balls.{index}.velocity"),
            cause,
        )?;
    }
    let Rules { end, points, goals, bricks, paddles, .. } = rules;
    file.require(!end.no_bricks || !bricks.is_empty(), "end.no_bricks", "there are no bricks to clear")?;
    file.require(
        end.lives.is_none() || !goals.is_empty(),
        "end.lives",
        "with no [[goals]], no life can be lost",
    )?;
    let can_score = points.hit > 0 && !paddles.is_empty()
        || points.brick > 0 && !bricks.is_empty()
        || points.goal > 0 && has_team(1) && !goals.is_empty();
    file.require(
        end.score.is_none() || can_score,
        "end.score",
        "nothing in this level earns points: see [points]",
    )
}
