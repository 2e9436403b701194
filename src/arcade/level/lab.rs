//! A level with `game = "lab"`: the file behind a [`Setup`].

use super::measures;
use crate::lab::{Rect, Setup};
use crate::support::toml_file::TomlFile;
use anyhow::Result;
use glam::Vec2;
use serde::Deserialize;

const MAX_SPEED: f32 = 100_000.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabFile {
    court: LabCourt,
    paddle: LabPaddle,
    ball: LabBall,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabCourt {
    width: f32,
    height: f32,
    wall_thickness: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabPaddle {
    x: f32,
    y: Option<f32>,
    width: f32,
    height: f32,
    speed: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabBall {
    x: Option<f32>,
    y: Option<f32>,
    size: f32,
    velocity: Vec<f32>,
}

pub fn parse(file: &TomlFile) -> Result<Setup> {
    let LabFile { court, paddle, ball } = file.parse_without(super::HEADING)?;
    let size = measures::court_size(file, court.width, court.height, court.wall_thickness)?;
    file.within("paddle.width", paddle.width, 1.0..=size.x)?;
    let room = size.y - 2.0 * court.wall_thickness;
    let cause = format_args!("the paddle is taller than the {room} px between the court's walls");
    file.require(paddle.height.is_nan() || paddle.height <= room, "paddle.height", cause)?;
    file.within("paddle.height", paddle.height, 1.0..=room)?;
    file.within("paddle.speed", paddle.speed, 1.0..=MAX_SPEED)?;
    file.within("ball.size", ball.size, 1.0..=room / 2.0)?;

    let paddle_size = Vec2::new(paddle.width, paddle.height);
    let setup = Setup {
        court: size,
        wall_thickness: court.wall_thickness,
        paddle: measures::place(file, "paddle", [Some(paddle.x), paddle.y], paddle_size, size)?,
        paddle_speed: paddle.speed,
        ball: measures::place(file, "ball", [ball.x, ball.y], Vec2::splat(ball.size), size)?,
        ball_velocity: measures::velocity(file, "ball.velocity", &ball.velocity, MAX_SPEED)?,
    };
    require_playable(file, &setup)?;
    Ok(setup)
}

fn require_playable(file: &TomlFile, setup: &Setup) -> Result<()> {
    let clear_of_walls = |thing: &str, rect: Rect| {
        let sides = [("top", 'y'), ("bottom", 'y'), ("right", 'x')];
        setup.walls().iter().zip(sides).try_for_each(|(wall, (side, axis))| {
            let cause = format_args!("the {thing} starts in the {side} wall");
            file.require(!rect.overlaps(wall), &format!("{thing}.{axis}"), cause)
        })
    };
    clear_of_walls("paddle", setup.paddle)?;
    clear_of_walls("ball", setup.ball)?;
    let face = setup.paddle.right();
    let cause = format_args!("the ball must start in front of the paddle, at x = {face} or more");
    file.require(setup.ball.left() >= face, "ball.x", cause)?;
    let gap = setup.walls()[2].left() - face - setup.ball.size.x;
    file.require(gap >= 1.0, "paddle.x", "the ball has no room between the paddle and the wall")?;
    let cause = "the ball would never reach the paddle: it must move sideways by 1 px/s or more";
    file.require(setup.ball_velocity.x.abs() >= 1.0, "ball.velocity", cause)
}
