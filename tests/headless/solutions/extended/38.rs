//! Extras: bricks to break, a ball that speeds up on each return, and a message for three seconds before it closes.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup, Vec2};
use std::time::Duration;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    ball_vel: Vec2,
    bricks: Vec<Rect>,
    paddle_dir: f32,
    lost: bool,
    goodbye: f32,
    last_time: Duration,
}

/// Pushes the ball out of a box by the shorter way, and turns it away.
fn knock(ball: &mut Rect, vel: &mut Vec2, solid: &Rect) -> bool {
    if !ball.overlaps(solid) { return false; }
    let apart = ball.center() - solid.center();
    let depth = (ball.size + solid.size) / 2.0 - apart.abs();
    let axis = usize::from(depth.y < depth.x);
    ball.pos[axis] += depth[axis].copysign(apart[axis]);
    vel[axis] = vel[axis].copysign(apart[axis]);
    true
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let mut bricks = Vec::new();
        for column in 0..2 {
            for row in 0..4 {
                let at = setup.court * Vec2::new(0.72 + 0.08 * column as f32, 0.2 + 0.2 * row as f32);
                bricks.push(Rect::from_center(at, Vec2::new(24.0, 70.0)));
            }
        }
        Self { setup: setup.clone(), paddle: setup.paddle, ball: setup.ball, ball_vel: setup.ball_velocity,
            bricks, paddle_dir: 0.0, lost: false, goodbye: 3.0, last_time: Duration::ZERO }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last_time + Duration::from_millis(16));
        let time = clock.now();
        let mut dt = (time - self.last_time).as_secs_f32();
        self.last_time = time;
        if dt > 0.033 { dt = 0.033; }
        dt
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) { self.goodbye = 0.0; }
        self.paddle_dir = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) { self.paddle_dir -= 1.0; }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) { self.paddle_dir += 1.0; }
    }

    fn update(&mut self, dt: f32) {
        if self.lost { self.goodbye -= dt; }
        let thick = self.setup.wall_thickness;
        let (width, height) = (self.setup.court.x, self.setup.court.y);
        self.paddle.pos.y += self.paddle_dir * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(thick, height - thick - self.paddle.size.y);
        self.ball.pos += self.ball_vel * dt;
        self.bricks.retain(|brick| !knock(&mut self.ball, &mut self.ball_vel, brick));
        if self.ball.top() < thick {
            self.ball.pos.y = thick; self.ball_vel.y = self.ball_vel.y.abs();
        }
        if self.ball.bottom() > height - thick {
            self.ball.pos.y = height - thick - self.ball.size.y;
            self.ball_vel.y = -self.ball_vel.y.abs();
        }
        if self.ball.right() > width - thick {
            self.ball.pos.x = width - thick - self.ball.size.x;
            self.ball_vel.x = -self.ball_vel.x.abs();
        }
        if self.ball_vel.x < 0.0 && self.ball.overlaps(&self.paddle) && self.ball.center().x > self.paddle.left() {
            self.ball.pos.x = self.paddle.right();
            self.ball_vel.x = -self.ball_vel.x;
            if self.ball_vel.length() < 600.0 { self.ball_vel *= 1.05; }
        }
        if self.ball.right() < 0.0 { self.lost = true; }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(0, 30, 50));
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        for brick in &self.bricks { canvas.rect(*brick, Color::ORANGE); }
        canvas.paddle(self.paddle, Color::WHITE);
        canvas.ball(self.ball, Color::WHITE);
        canvas.text(&format!("{} bricks", self.bricks.len()), Vec2::new(80.0, 30.0), 22.0, Color::ORANGE);
        if self.lost {
            canvas.text(&format!("Bad luck! Closing in {:.0}", self.goodbye.ceil()), self.setup.court * 0.3, 36.0, Color::RED);
        }
    }

    fn is_running(&self) -> bool { self.goodbye > 0.0 }
}
