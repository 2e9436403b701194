//! Putting the extras of `extras.toml` on top of the reference solution, or of a faulty one.

use crate::common::edit;
use pong_lab::lab::Random;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Each piece of code goes into one place of the game. `extras.toml` explains them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Extra {
    pub name: String,
    kind: String,
    clashes: Vec<String>,
    pub mends: Vec<String>,
    fields: String,
    new: String,
    input: String,
    escape: String,
    before: String,
    steps: String,
    step: String,
    lose: String,
    after: String,
    draw: String,
    paint: String,
    screen: String,
}

pub static EXTRAS: LazyLock<Vec<Extra>> = LazyLock::new(|| {
    let mut file: BTreeMap<String, Vec<Extra>> = toml::from_str(include_str!("extras.toml")).unwrap();
    file.remove("extra").unwrap()
});

const SHARED: &str = "
use crate::lab::{Role, Shape, Vec2};
fn say(canvas: &mut Canvas, text: &str) { canvas.text(text, Vec2::new(300.0, 200.0), 40.0, Color::WHITE); }
/// Draws the box that has this role in another way, in the same place among the shapes.
fn redraw(canvas: &mut Canvas, wanted: Role, how: impl Fn(&mut Canvas, Rect, Color)) {
    for shape in std::mem::take(&mut canvas.shapes) {
        match shape {
            Shape::Box { role, rect, color } if role == wanted => how(canvas, rect, color),
            other => canvas.shapes.push(other),
        }
    }
}";

/// Up to `most` extras that can go together. Each has a rank of its own for each seed, so a new extra changes only
/// the combinations that it gets into.
pub fn combination(seed: u64, most: usize) -> Vec<&'static Extra> {
    let rank = |extra: &Extra| {
        Random::new(seed << 32 | u64::from(crc32fast::hash(extra.name.as_bytes()))).next_u64()
    };
    let mut ranked: Vec<(usize, &Extra)> = EXTRAS.iter().enumerate().collect();
    ranked.sort_by_key(|(_, extra)| rank(extra));
    let clash =
        |a: &Extra, b: &Extra| a.kind == b.kind || a.clashes.contains(&b.kind) || a.clashes.contains(&b.name);
    let mut chosen: Vec<(usize, &Extra)> = Vec::new();
    for (index, extra) in ranked.into_iter().take(most) {
        if !chosen.iter().any(|(_, other)| clash(extra, other) || clash(other, extra)) {
            chosen.push((index, extra));
        }
    }
    chosen.sort_by_key(|(index, _)| *index);
    chosen.into_iter().map(|(_, extra)| extra).collect()
}

pub fn names(extras: &[&Extra]) -> String {
    extras.iter().map(|extra| extra.name.as_str()).collect::<Vec<_>>().join(" + ")
}

pub fn on_top(game: &str, extras: &[&Extra]) -> String {
    let all = |piece: fn(&Extra) -> &String| {
        extras.iter().map(|extra| format!("{}\n", piece(extra))).collect::<String>()
    };
    let or = |piece: fn(&Extra) -> &String, usual: &str| {
        Some(all(piece)).filter(|code| !code.trim().is_empty()).unwrap_or(usual.to_owned())
    };
    let end = "self.running = false;";
    let (above, below) = game.split_once("fn update(&mut self, dt: f32) {").unwrap();
    let (update, draw) = below.split_once("\n    }\n\n    fn draw").unwrap();
    let (above, update) =
        (above.replace(end, &or(|x| &x.escape, end)), update.replace(end, &or(|x| &x.lose, end)));

    let above = edit(&above, "pub struct Game {", "pub struct Game { x: Extra,");
    let above = edit(&above, "pub fn new(setup: &Setup) -> Self {", &format!(
        "pub fn new(setup: &Setup) -> Self {{ let mut game = Self::plain(setup); game.begin(); game }}
         fn begin(&mut self) {{ {} self.serve(); }}
         fn serve(&mut self) {{ {} }}
         fn again(&mut self) {{ let new = Self::plain(&self.setup); (self.ball, self.velocity) = (new.ball, new.velocity); self.serve(); }}
         fn plain(setup: &Setup) -> Self {{",
        extras.iter().filter(|x| x.kind != "serve").map(|x| x.new.as_str()).collect::<String>(),
        extras.iter().filter(|x| x.kind == "serve").map(|x| x.new.as_str()).collect::<String>(),
    ));
    let above = edit(&above, "setup: setup.clone(),", "setup: setup.clone(), x: Extra::default(),");
    let above = edit(&above, "keys: &Keys) {", &format!("keys: &Keys) {{ {}", all(|x| &x.input)));
    let pictures = [all(|x| &x.draw), all(|x| &x.paint), all(|x| &x.screen)].concat();
    let draw = edit(draw, "\n    }\n\n    fn is_running", &format!("{pictures} }} fn is_running"));
    format!(
        "#![allow(unused)]\n{above} fn update(&mut self, dt: f32) {{
            self.x.time += dt; self.x.hit = false; {before}
            for dt in {steps} {{
                let velocity_before = self.velocity;
                self.x.old = (self.paddle.pos, self.ball.pos);
                {update} {step}
                self.x.hit |= self.velocity.signum() != velocity_before.signum();
                if !self.running {{ break; }}
            }}
            {after}
        }}
        fn draw{draw}
        #[derive(Default)] struct Extra {{ time: f32, hit: bool, old: (Vec2, Vec2), {fields} }} {SHARED}",
        before = all(|x| &x.before),
        steps = or(|x| &x.steps, "[dt]"),
        step = all(|x| &x.step),
        after = all(|x| &x.after),
        fields = all(|x| &x.fields),
    )
}
