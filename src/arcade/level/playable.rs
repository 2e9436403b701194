//! Refusing an arcade level whose parts are each fine, and do not go together.

use crate::arcade::sweep::Body;
use crate::arcade::{Goal, MAX_SPEED, Rules};
use crate::support::toml_file::TomlFile;
use anyhow::Result;

pub fn require_sane_numbers(
    file: &TomlFile,
    Rules { serve, speed_up, end, power_ups, .. }: &Rules,
) -> Result<()> {
    file.within("power_ups.every", power_ups.every, 1..=1000)?;
    file.within("power_ups.seconds", power_ups.seconds, 1.0..=600.0)?;
    file.within("power_ups.speed", power_ups.speed, 10.0..=2000.0)?;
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
pub fn require_room(
    file: &TomlFile,
    rules: &Rules,
    brick_keys: Vec<String>,
    moving_keys: Vec<String>,
) -> Result<()> {
    let mut taken: Vec<(&str, Body)> = rules.walls.iter().map(|&wall| ("wall", wall.into())).collect();
    let bricks = brick_keys.into_iter().zip(&rules.bricks).map(|(key, brick)| ("brick", key, brick.rect));
    let paddles = rules
        .paddles
        .iter()
        .enumerate()
        .map(|(index, paddle)| ("paddle", format!("paddles.{index}"), paddle.rect));
    let balls =
        rules.balls.iter().enumerate().map(|(index, ball)| ("ball", format!("balls.{index}"), ball.rect));
    let moving =
        moving_keys.into_iter().zip(&rules.moving_walls).map(|(key, wall)| ("moving wall", key, wall.rect));
    for (name, key, rect) in moving.chain(bricks).chain(paddles).chain(balls) {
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

pub fn require_playable(file: &TomlFile, rules: &Rules) -> Result<()> {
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
    let can_be_caught = rules.power_ups.kinds.is_empty() || has_team(0);
    file.require(can_be_caught, "power_ups", "there is no paddle to catch these")?;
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
