use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use body::Body;
use glam::Vec2;

mod body {
    use super::*;

    pub struct Body {
        pub rect: Rect,
        pub velocity: Vec2,
    }

    impl Body {
        pub fn advance(&mut self, dt: f32) {
            self.rect = self.rect.moved(self.velocity * dt);
        }

        /// Leaves `solid` along `normal`.
        pub fn rebound(&mut self, solid: Rect, normal: Vec2) {
            if self.rect.overlaps(&solid) && self.velocity.dot(normal) < 0.0 {
                let apart = (self.rect.center() - solid.center()).dot(normal);
                self.rect.pos += normal * ((self.rect.size + solid.size).dot(normal.abs()) / 2.0 - apart);
                self.velocity = self.velocity.reflect(normal);
            }
        }
    }
}

#[derive(PartialEq)]
enum State {
    Playing,
    Lost,
    Quit,
}

pub struct Game {
    setup: Setup,
    state: State,
    paddle: Body,
    balls: Vec<Body>,
    measured: f64,
    previous: f64,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let ball = |velocity| Body { rect: setup.ball, velocity };
        let balls = vec![ball(setup.ball_velocity), ball(Vec2::new(0.0, 50.0))];
        let paddle = Body { rect: setup.paddle, velocity: Vec2::ZERO };
        Self { setup: setup.clone(), state: State::Playing, paddle, balls, measured: 0.0, previous: 0.0 }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(std::time::Duration::from_secs_f64(self.previous + 1.0 / 60.0));
        self.measured = clock.now().as_secs_f64();
        (self.measured - self.previous).clamp(0.0, 0.033) as f32
    }

    fn process_input(&mut self, keys: &Keys) {
        self.paddle.velocity.y = match [Key::W, Key::S, Key::Escape].map(|key| keys.is_down(key)) {
            [_, _, true] => return self.state = State::Quit,
            [true, false, _] => -self.setup.paddle_speed,
            [_, true, _] => self.setup.paddle_speed,
            _ => 0.0,
        };
    }

    fn update(&mut self, dt: f32) {
        self.previous = self.measured;
        self.paddle.advance(dt);
        self.paddle.rect.pos = self.paddle.rect.pos.clamp(Vec2::ZERO, self.setup.court - self.paddle.rect.size);
        for ball in &mut self.balls {
            ball.advance(dt);
            for (wall, normal) in self.setup.walls().into_iter().zip([Vec2::Y, Vec2::NEG_Y, Vec2::NEG_X]) {
                ball.rebound(Rect::new(wall.pos + (normal * -200.0).min(Vec2::ZERO), wall.size + normal.abs() * 200.0), normal);
            }
            ball.rebound(self.paddle.rect, Vec2::X);
        }
        if self.state == State::Playing && self.balls[0].rect.center().x < 0.0 {
            self.state = State::Lost;
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLACK);
        self.balls.iter().for_each(|ball| canvas.ball(ball.rect, Color::CYAN));
        canvas.paddle(self.paddle.rect, Color::WHITE);
        canvas.paddle(self.paddle.rect.moved(Vec2::X * 900.0), Color::GRAY);
        self.setup.walls().into_iter().for_each(|wall| canvas.wall(wall, Color::GRAY));
    }

    fn is_running(&self) -> bool {
        self.state == State::Playing
    }
}
