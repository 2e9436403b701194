//! Sizes, places and speeds, as both kinds of level write them.

use crate::lab::Rect;
use crate::support::toml_file::TomlFile;
use anyhow::Result;
use glam::Vec2;

pub fn court_size(file: &TomlFile, width: f32, height: f32, wall_thickness: f32) -> Result<Vec2> {
    file.within("court.width", width, 100.0..=8192.0)?;
    file.within("court.height", height, 100.0..=8192.0)?;
    file.within("court.wall_thickness", wall_thickness, 1.0..=width.min(height) / 4.0)?;
    Ok(Vec2::new(width, height))
}

/// A box inside the court. A coordinate that is left out centres it.
pub fn place(file: &TomlFile, key: &str, [x, y]: [Option<f32>; 2], size: Vec2, court: Vec2) -> Result<Rect> {
    let slack = court - size;
    let pos = Vec2::new(x.unwrap_or(slack.x / 2.0), y.unwrap_or(slack.y / 2.0));
    file.within(&format!("{key}.x"), pos.x, 0.0..=slack.x)?;
    file.within(&format!("{key}.y"), pos.y, 0.0..=slack.y)?;
    Ok(Rect::new(pos, size))
}

pub fn velocity(file: &TomlFile, key: &str, parts: &[f32], max_speed: f32) -> Result<Vec2> {
    file.require(parts.len() == 2, key, "`velocity` is two numbers, such as [300, -235]")?;
    let velocity = Vec2::from_slice(parts);
    let speed = velocity.length();
    let cause = format_args!("the ball's speed must be from 1 to {max_speed} px/s, but it is {speed}");
    file.require((1.0..=max_speed).contains(&speed), key, cause)?;
    Ok(velocity)
}

pub fn size(file: &TomlFile, key: &str, width: f32, height: f32, court: Vec2) -> Result<Vec2> {
    file.within(&format!("{key}.width"), width, 1.0..=court.x)?;
    file.within(&format!("{key}.height"), height, 1.0..=court.y)?;
    Ok(Vec2::new(width, height))
}
