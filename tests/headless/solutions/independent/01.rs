//! Your Pong. ASSIGNMENT.md explains each step, and `pong check` tells you how far you are.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const MIN_FRAME_TIME: Duration = Duration::from_millis(16);
const MAX_DELTA_TIME: f32 = 0.033;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    previous_frame_start: Duration,
    // -1 is up, 1 is down, 0 is standing still
    paddle_direction: f32,
    ball_velocity: Vec2,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            previous_frame_start: Duration::ZERO,
            paddle_direction: 0.0,
            ball_velocity: setup.ball_velocity,
        }
    }

    fn stop_game(&mut self) {
        self.running = false;
    }

    fn wait_for_next_frame(&self, clock: &Clock) {
        clock.sleep_until(self.previous_frame_start + MIN_FRAME_TIME);
    }

    fn measure_elapsed_seconds(&mut self, clock: &Clock) -> f32 {
        let now = clock.now();
        let elapsed = now - self.previous_frame_start;
        self.previous_frame_start = now;
        elapsed.as_secs_f32()
    }

    fn read_paddle_direction(&mut self, keys: &Keys) {
        self.paddle_direction = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) {
            self.paddle_direction -= 1.0;
        }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) {
            self.paddle_direction += 1.0;
        }
    }

    fn move_paddle(&mut self, dt: f32) {
        self.paddle.pos.y += self.paddle_direction * self.setup.paddle_speed * dt;
    }

    fn keep_paddle_between_walls(&mut self) {
        let min_y = self.get_top_wall().bottom();
        let max_y = self.get_bottom_wall().top() - self.paddle.size.y;
        self.paddle.pos.y = self.paddle.pos.y.clamp(min_y, max_y);
    }

    fn move_ball(&mut self, dt: f32) {
        self.ball.pos += self.ball_velocity * dt;
    }

    fn bounce_off_walls(&mut self) {
        self.bounce_off_top_wall();
        self.bounce_off_bottom_wall();
        self.bounce_off_right_wall();
    }

    fn bounce_off_top_wall(&mut self) {
        let wall = self.get_top_wall();
        if self.ball.top() < wall.bottom() {
            self.ball.pos.y = wall.bottom();
            self.ball_velocity.y = self.ball_velocity.y.abs();
        }
    }

    fn bounce_off_bottom_wall(&mut self) {
        let wall = self.get_bottom_wall();
        if self.ball.bottom() > wall.top() {
            self.ball.pos.y = wall.top() - self.ball.size.y;
            self.ball_velocity.y = -self.ball_velocity.y.abs();
        }
    }

    fn bounce_off_right_wall(&mut self) {
        let wall = self.get_right_wall();
        if self.ball.right() > wall.left() {
            self.ball.pos.x = wall.left() - self.ball.size.x;
            self.ball_velocity.x = -self.ball_velocity.x.abs();
        }
    }

    fn bounce_off_paddle(&mut self) {
        if self.is_ball_hitting_paddle() {
            self.ball.pos.x = self.paddle.right();
            self.ball_velocity.x = self.ball_velocity.x.abs();
        }
    }

    fn is_ball_hitting_paddle(&self) -> bool {
        self.is_ball_moving_left() && self.ball.overlaps(&self.paddle) && !self.is_ball_behind_paddle()
    }

    fn is_ball_moving_left(&self) -> bool {
        self.ball_velocity.x < 0.0
    }

    // Once the middle of the ball is past the back of the paddle, it is too late to save it.
    fn is_ball_behind_paddle(&self) -> bool {
        self.ball.center().x < self.paddle.left()
    }

    fn has_ball_left_court(&self) -> bool {
        self.ball.right() < 0.0
    }

    fn get_top_wall(&self) -> Rect {
        self.setup.walls()[0]
    }

    fn get_bottom_wall(&self) -> Rect {
        self.setup.walls()[1]
    }

    fn get_right_wall(&self) -> Rect {
        self.setup.walls()[2]
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        self.wait_for_next_frame(clock);
        let dt = self.measure_elapsed_seconds(clock);
        dt.min(MAX_DELTA_TIME)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.stop_game();
        }
        self.read_paddle_direction(keys);
    }

    fn update(&mut self, dt: f32) {
        self.move_paddle(dt);
        self.keep_paddle_between_walls();
        self.move_ball(dt);
        self.bounce_off_walls();
        self.bounce_off_paddle();
        if self.has_ball_left_court() {
            self.stop_game();
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLUE);
        for wall in self.setup.walls() {
            canvas.wall(wall, Color::WHITE);
        }
        canvas.paddle(self.paddle, Color::WHITE);
        canvas.ball(self.ball, Color::WHITE);
    }

    fn is_running(&self) -> bool {
        self.running
    }
}
