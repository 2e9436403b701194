//! How the arcade looks. A recording checks the boxes of walls, paddles and balls, so all else is drawn in other ways.

use super::palette::{Palette, readable_on};
use super::rules::BallShape;
use super::world::{BallState, TICK};
use super::{Arcade, scoreboard};
use crate::engine::ui;
use crate::lab::{Canvas, Rect, Sound};
use glam::Vec2;

pub fn draw(game: &Arcade, canvas: &mut Canvas) {
    let Arcade { rules, world, .. } = game;
    let palette = &rules.palette;
    canvas.clear(palette.background);
    if rules.net {
        let dash =
            Rect::from_center(rules.court * Vec2::new(0.5, 0.02), Vec2::new(6.0, rules.court.y / 50.0));
        for index in 0..25 {
            canvas.rect(dash.moved(Vec2::Y * rules.court.y * index as f32 / 25.0), palette.walls.faded(0.35));
        }
    }
    for solid in &world.solids.all {
        match solid.hits_left {
            None => canvas.wall(solid.body.rect(), palette.walls),
            Some(0) => {}
            Some(hits) => brick(canvas, solid.body.rect(), hits, palette),
        }
    }
    // The world is up to one tick ahead of the clock, so everything is drawn that far back.
    let back = -game.ticks_ahead();
    for wall in &world.moving_walls {
        let rect = wall.body.moved(wall.step * back).rect();
        canvas.wall(rect, palette.walls);
        canvas.rect(rect.grown(-0.38 * rect.size.min_element()), readable_on(palette.walls));
    }

    // The scoreboard's plates lie over the bricks and under whatever moves. Its text lies over everything.
    let labels = scoreboard::labels(game);
    labels.iter().for_each(|label| label.draw_plate(canvas, palette));
    game.effects.draw(canvas, world, rules.court, palette);
    draw_what_moves(game, canvas, back);
    labels.iter().for_each(|label| label.draw_text(canvas, palette));

    for sound in Sound::ALL.into_iter().filter(|&sound| game.effects.sounds[sound as usize]) {
        canvas.sound(sound);
    }
    if canvas.audio.sounds.contains(&Sound::Paddle) {
        canvas.pitch(game.effects.pitch(game.referee.hits));
    }
}

fn draw_what_moves(Arcade { rules, world, power_ups, .. }: &Arcade, canvas: &mut Canvas, back: f64) {
    let palette = &rules.palette;
    for capsule in power_ups.falling.iter().flatten() {
        let rect = capsule.body.moved(capsule.velocity * TICK * back).rect();
        canvas.rect(rect, palette.background);
        ui::outline(canvas, rect, 3.0, palette.paddle(0));
        ui::centered(
            canvas,
            capsule.kind.name(),
            rect.center() - Vec2::Y * 9.0,
            18.0,
            readable_on(palette.background),
        );
    }
    for paddle in &world.paddles {
        let rect = paddle.body.moved(paddle.step * back).rect();
        canvas.paddle(rect, palette.paddle(paddle.rules.team));
        if paddle.is_sticky {
            // A row of drops along its face.
            let (facing, along) = (paddle.facing.as_vec2(), paddle.facing.perp().as_vec2());
            for share in [-0.4, -0.2, 0.0, 0.2, 0.4] {
                canvas.circle(rect.center() + (facing / 2.0 + along * share) * rect.size, 4.0, palette.ball);
            }
        }
    }
    for ball in world.balls.iter().filter(|ball| ball.state != BallState::Out) {
        let rect = ball.body.moved(ball.step * back).rect();
        let color = palette.ball.faded(if ball.state == BallState::Waiting { 0.7 } else { 1.0 });
        canvas.ball(rect, if ball.shape == BallShape::Square { color } else { color.faded(0.0) });
        if ball.shape == BallShape::Round {
            canvas.circle(rect.center(), rect.size.x / 2.0, color);
        }
    }
}

/// A brick that takes several hits shows how many or, if it is tiny, has a hole that grows with them.
fn brick(canvas: &mut Canvas, rect: Rect, hits: u8, palette: &Palette) {
    canvas.wall(rect, palette.brick(hits));
    let (size, ink) = (rect.size.min_element() * 0.9, readable_on(palette.brick(hits)));
    if hits > 1 && size >= 10.0 {
        ui::centered(canvas, &hits.to_string(), rect.center() - Vec2::Y * size / 2.0, size, ink);
    } else if hits > 1 {
        canvas.rect(Rect::from_center(rect.center(), rect.size * f32::from(hits + 1) / 13.0), ink);
    }
}
