//! Bricks, laid out as rows of characters.

use super::measures;
use crate::arcade::Brick;
use crate::lab::Rect;
use crate::support::toml_file::TomlFile;
use anyhow::Result;
use glam::Vec2;
use serde::Deserialize;

const MAX_BRICKS: usize = 2000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Block {
    x: Option<f32>,
    y: Option<f32>,
    /// The size of one brick.
    width: f32,
    height: f32,
    #[serde(default)]
    gap: f32,
    rows: Vec<String>,
}

/// Every brick, with the key of the row that it comes from.
pub fn lay(file: &TomlFile, blocks: &[Block], court: Vec2) -> Result<Vec<(String, Brick)>> {
    let mut bricks = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let key = format!("bricks.{index}");
        let size = measures::size(file, &key, block.width, block.height, court)?;
        file.within(&format!("{key}.gap"), block.gap, 0.0..=court.min_element())?;
        let cells = cells(file, &key, &block.rows, MAX_BRICKS - bricks.len())?;

        let columns = block.rows.iter().map(String::len).max().unwrap_or(0);
        let whole = Vec2::new(columns as f32, block.rows.len() as f32) * (size + block.gap) - block.gap;
        let cause =
            format_args!("these bricks cover {} x {}, which is more than the court", whole.x, whole.y);
        file.require(whole.cmple(court).all(), &format!("{key}.rows"), cause)?;
        let corner = measures::place(file, &key, [block.x, block.y], whole, court)?.pos;
        bricks.extend(cells.into_iter().map(|(row, column, hits)| {
            let pos = corner + Vec2::new(column as f32, row as f32) * (size + block.gap);
            (format!("{key}.rows.{row}"), Brick { rect: Rect::new(pos, size), hits })
        }));
    }
    Ok(bricks)
}

/// The row, the column and the hits of each brick.
fn cells(file: &TomlFile, key: &str, rows: &[String], room: usize) -> Result<Vec<(usize, usize, u8)>> {
    let mut cells = Vec::new();
    for (row, text) in rows.iter().enumerate() {
        let refuse = |cause| Err(file.error(&format!("{key}.rows.{row}"), cause));
        for (column, letter) in text.chars().enumerate() {
            let hits = match letter {
                '.' | ' ' => continue,
                '#' => 1,
                '1'..='9' => letter as u8 - b'0',
                _ => {
                    let column = column + 1;
                    return refuse(format!(
                        "{letter:?} in column {column} is not a brick. Use # or 1 to 9, and . for a gap"
                    ));
                }
            };
            if cells.len() == room {
                return refuse(format!("this row takes the level past the limit of {MAX_BRICKS} bricks"));
            }
            cells.push((row, column, hits));
        }
    }
    file.require(!cells.is_empty(), &format!("{key}.rows"), "these rows hold no brick")?;
    Ok(cells)
}
