//! Solutions that differ in style and extras, and all deserve full marks.

use super::*;

pub const WHOLLY_DIFFERENT: [(&str, &str); 3] = [
    ("the model answer", crate::common::MODEL),
    ("centres, plain numbers and milliseconds", include_str!("games/centres.rs")),
    ("modules, a state machine and two paddles", include_str!("games/structured.rs")),
];

#[rustfmt::skip]
pub const VARIATIONS: &[(&str, Edits)] = &[
    ("the step-by-step solution", &[]),
    ("a sleeping limiter", &[(LIMIT, "clock.sleep_until(self.previous + Duration::from_millis(16));")]),
    ("a limiter that follows the budget", &[(LIMIT, "clock.sleep_until(self.previous + clock.frame_budget());")]),
    ("thread::sleep", &[(LIMIT, "std::thread::sleep((self.previous + Duration::from_millis(16)).saturating_sub(clock.now()));")]),
    ("its own Instant", &[
        ("previous: Duration,", "previous: std::time::Instant,"),
        ("previous: Duration::ZERO,", "previous: std::time::Instant::now(),"),
        (LIMIT, "while self.previous.elapsed() < Duration::from_millis(16) {}"),
        ("let now = clock.now();", "let (_, now) = (clock, std::time::Instant::now());"),
    ]),
    ("17 whole milliseconds and a cap of 1/30", &[
        (LIMIT, "while clock.now().as_millis() <= self.previous.as_millis() + 16 {}"),
        ("dt.min(0.033)", "dt.min(1.0 / 30.0)"),
    ]),
    ("the paddle stops at the screen's edge, and W beats S", &[
        ("clamp(wall, court.y - wall - self", "clamp(0.0, court.y - self"),
        ("if keys.is_down(Key::S)", "else if keys.is_down(Key::S)"),
    ]),
    ("the paddle refuses a step that would leave the screen", &[
        (MOVE_PADDLE, "let y = self.paddle.pos.y + self.direction * self.setup.paddle_speed * dt;"),
        (KEEP_PADDLE, "if y > wall && y + self.paddle.size.y < court.y - wall { self.paddle.pos.y = y; }"),
    ]),
    ("a mirrored overshoot", &[
        ("self.ball.pos.y = low;", "self.ball.pos.y = 2.0 * low - self.ball.pos.y;"),
        ("self.ball.pos.y = high.y;", "self.ball.pos.y = 2.0 * high.y - self.ball.pos.y;"),
        ("self.ball.pos.x = high.x;", "self.ball.pos.x = 2.0 * high.x - self.ball.pos.x;"),
        (PUSH_OUT, "self.ball.pos.x = 2.0 * self.paddle.right() - self.ball.pos.x;"),
    ]),
    ("a loss on touching the edge", &[(LOST, "self.ball.left() <= 0.0")]),
    ("a loss a little after leaving", &[(LOST, "self.ball.right() < -50.0")]),
    ("a speed-up on every bounce", &[
        (RETURN, "self.velocity.x = -self.velocity.x; self.velocity *= 1.25;"),
        ("self.velocity.x *= -1.0;", "self.velocity.x *= -1.0; self.velocity *= 1.1;"),
    ]),
    ("a speed-up by time", &[(MOVE_BALL, "self.velocity *= 1.0 + 0.1 * dt; self.ball.pos += self.velocity * dt;")]),
    ("a return angle that depends on the hit", &[(RETURN,
        "let offset = (self.ball.center().y - self.paddle.center().y) / 57.5;
         self.velocity = glam::Vec2::from_angle(offset * 75f32.to_radians()) * self.velocity.length();")]),
    ("a random return", &[(RETURN,
        "let noise = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 1) % 400;
         self.velocity = glam::Vec2::new(-self.velocity.x, noise as f32 - 200.0);")]),
    ("drawing rounded to pixels", &[
        ("canvas.ball(self.ball,", "canvas.ball(Rect::new(self.ball.pos.floor(), self.ball.size),"),
        ("canvas.paddle(self.paddle,", "canvas.paddle(Rect::new(self.paddle.pos.round(), self.paddle.size),"),
    ]),
    ("colours, a score, a net and sound", &[("canvas.clear(Color::BLUE);",
        "canvas.clear(Color::rgb(10, 30, 20));
         for dash in 0..20 { canvas.wall(Rect::xywh(510.0, dash as f32 * 40.0, 4.0, 20.0), Color::GRAY); }
         canvas.text(\"Score: 0\", glam::Vec2::splat(40.0), 30.0, Color::YELLOW);
         canvas.sound(crate::lab::Sound::Wall);")]),
    ("logging of every kind", &[(MOVE_BALL,
        "println!(\"dt {dt}\"); print!(\"no newline\"); dbg!(self.ball);
         std::fs::write(\"log.txt\", \"frame\").unwrap();
         std::thread::spawn(|| eprintln!(\"from a thread\")).join().unwrap();
         assert_eq!(std::io::stdin().read_line(&mut String::new()).unwrap(), 0);
         self.ball.pos += self.velocity * dt;")]),
    ("Escape takes effect in update", &[
        ("if keys.is_down(Key::Escape) { self.running = false; }", "if keys.was_pressed(Key::Escape) { self.setup.paddle_speed = 0.0; }"),
        (LOST, "self.ball.right() < 0.0 || self.setup.paddle_speed == 0.0"),
    ]),
];
