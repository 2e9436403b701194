//! How the arcade looks.

use super::Arcade;
use super::world::BallState;
use crate::engine::ui;
use crate::lab::{Canvas, Color, Rect, Sound};
use glam::Vec2;

const TEAM_COLORS: [Color; 2] = [ui::SKY, ui::AMBER];
const BRICK_COLORS: [Color; 3] = [ui::MINT, ui::AMBER, ui::CORAL];

pub fn draw(game: &Arcade, canvas: &mut Canvas) {
    let Arcade { rules, world, .. } = game;
    canvas.clear(ui::NIGHT);
    if rules.net {
        let dash =
            Rect::from_center(rules.court * Vec2::new(0.5, 0.02), Vec2::new(6.0, rules.court.y / 50.0));
        (0..25).for_each(|index| {
            canvas.rect(dash.moved(Vec2::Y * rules.court.y * index as f32 / 25.0), ui::PANEL)
        });
    }
    scoreboard(game, canvas);
    if !game.options.reduced_motion {
        game.effects.draw(canvas, world, rules.court);
    }
    for solid in &world.solids.all {
        match solid.hits_left {
            None => canvas.wall(solid.body.rect(), ui::STEEL),
            Some(0) => {}
            Some(hits) => brick(canvas, solid.body.rect(), hits),
        }
    }
    // The world is up to one tick ahead of the clock, so everything is drawn that far back.
    let back = -game.ticks_ahead();
    for paddle in &world.paddles {
        canvas.paddle(paddle.body.moved(paddle.step * back).rect(), TEAM_COLORS[paddle.rules.team]);
    }
    for ball in world.balls.iter().filter(|ball| ball.state != BallState::Out) {
        let color = if ball.state == BallState::Waiting { ui::DIM } else { ui::INK };
        canvas.ball(ball.body.moved(ball.step * back).rect(), color);
    }
    Sound::ALL
        .into_iter()
        .filter(|&sound| game.effects.sounds[sound as usize])
        .for_each(|sound| canvas.sound(sound));
}

/// A brick that takes several hits shows how many, so colour is not the only sign.
fn brick(canvas: &mut Canvas, rect: Rect, hits: u8) {
    canvas.wall(rect, BRICK_COLORS[usize::from(hits - 1).min(2)]);
    let size = rect.size.min_element() * 0.9;
    if hits > 1 && size >= 10.0 {
        ui::centered(canvas, &hits.to_string(), rect.center() - Vec2::Y * size / 2.0, size, ui::NIGHT);
    }
}

fn scoreboard(Arcade { rules, referee, .. }: &Arcade, canvas: &mut Canvas) {
    // Placed by fractions of the court, and sized as if it were the usual one.
    let scale = (rules.court / ui::SCREEN).min_element();
    let mut write = |text: &str, x: f32, y: f32, size: f32, color| {
        ui::centered(canvas, text, rules.court * Vec2::new(x, y), size * scale, color);
    };
    let columns: &[f32] = if rules.has_two_teams() { &[0.36, 0.64] } else { &[0.5] };
    for (team, &x) in columns.iter().enumerate() {
        write(&referee.scores[team].to_string(), x, 0.03, 64.0, TEAM_COLORS[team]);
        if let Some(lives) = rules.end.lives {
            let left = lives.saturating_sub(referee.lives_lost[team]);
            write(&format!("lives {left}"), [0.12, 0.88][team], 0.05, ui::BODY, ui::DIM);
        }
    }
    if let Some(seconds) = rules.end.seconds {
        let left = (f64::from(seconds) - referee.seconds_played()).max(0.0).ceil();
        write(&format!("{left} s"), if rules.has_two_teams() { 0.5 } else { 0.88 }, 0.05, ui::BODY, ui::DIM);
    }
    if referee.countdown(rules) > 0.0 {
        write(&referee.countdown(rules).ceil().to_string(), 0.5, 0.56, 72.0, ui::INK);
    }
}
