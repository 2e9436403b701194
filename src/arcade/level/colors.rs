//! A level's `[colors]`.

use crate::arcade::palette::Palette;
use crate::lab::Color;
use crate::support::toml_file::TomlFile;
use anyhow::Result;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ColorsTable {
    background: Option<String>,
    walls: Option<String>,
    ball: Option<String>,
    paddles: Vec<String>,
    bricks: Vec<String>,
}

impl ColorsTable {
    pub fn palette(&self, file: &TomlFile) -> Result<Palette> {
        let one = |key: &str, written: &Option<String>, usual| {
            written.as_ref().map_or(Ok(usual), |written| color(file, key, written))
        };
        let list = |key: &str, written: &[String], usual| match written {
            [] => Ok(usual),
            _ => written.iter().map(|written| color(file, key, written)).collect(),
        };
        let usual = Palette::default();
        Ok(Palette {
            background: one("background", &self.background, usual.background)?,
            walls: one("walls", &self.walls, usual.walls)?,
            ball: one("ball", &self.ball, usual.ball)?,
            paddles: list("paddles", &self.paddles, usual.paddles)?,
            bricks: list("bricks", &self.bricks, usual.bricks)?,
        })
    }
}

fn color(file: &TomlFile, key: &str, written: &str) -> Result<Color> {
    let digits = written.strip_prefix('#').unwrap_or(written);
    let is_hexadecimal = digits.len() == 6 && digits.chars().all(|digit| digit.is_ascii_hexdigit());
    let cause = format_args!(
        "`{written}` is not a colour. Write red, green and blue in hexadecimal, as in \"#5cc8ff\""
    );
    file.require(is_hexadecimal, &format!("colors.{key}"), cause)?;
    let [_, r, g, b] = u32::from_str_radix(digits, 16)?.to_be_bytes();
    Ok(Color::rgb(r, g, b))
}
