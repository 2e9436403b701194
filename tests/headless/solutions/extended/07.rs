//! Extras: a computer opponent in front of the right wall, first to five points, a shallow serve from the centre, a net.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const TARGET: u32 = 5;

struct Side { bat: Rect, points: u32 }

impl Side {
    fn slide(&mut self, distance: f32, setup: &Setup) {
        let lowest = setup.court.y - setup.wall_thickness - self.bat.size.y;
        self.bat.pos.y = (self.bat.pos.y + distance).clamp(setup.wall_thickness, lowest);
    }
}

pub struct Game {
    setup: Setup,
    human: Side,
    cpu: Side,
    ball: Rect,
    velocity: Vec2,
    wait: f32,
    wish: f32,
    exit: bool,
    previous: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let mut far = setup.paddle;
        far.pos.x = setup.court.x - setup.wall_thickness - 25.0 - far.size.x;
        let mut game = Self {
            setup: setup.clone(), human: Side { bat: setup.paddle, points: 0 }, cpu: Side { bat: far, points: 0 },
            ball: setup.ball, velocity: Vec2::ZERO, wait: 0.0, wish: 0.0, exit: false, previous: Duration::ZERO,
        };
        game.serve();
        game
    }

    fn serve(&mut self) {
        self.ball = Rect::from_center(self.setup.court * 0.5, self.setup.ball.size);
        let slope = rand::random_range(0.1..0.25) * if rand::random() { 1.0 } else { -1.0 };
        self.velocity = Vec2::new(-1.0, slope).normalize() * self.setup.ball_velocity.length();
        self.wait = 1.0;
    }

    fn verdict(&self) -> Option<&'static str> {
        if self.cpu.points >= TARGET { Some("CPU WINS") } else if self.human.points >= TARGET { Some("YOU WIN") } else { None }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.previous + Duration::from_millis(16));
        let now = clock.now();
        let dt = now.saturating_sub(self.previous).as_secs_f32().clamp(0.0, 0.033);
        self.previous = now;
        dt
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) { self.exit = true; }
        self.wish = if keys.is_down(Key::W) || keys.is_down(Key::Up) {
            -1.0
        } else if keys.is_down(Key::S) || keys.is_down(Key::Down) {
            1.0
        } else {
            0.0
        };
    }

    fn update(&mut self, dt: f32) {
        if self.verdict().is_some() { return; }
        let reach = self.setup.paddle_speed * dt;
        self.human.slide(self.wish * reach, &self.setup);
        if self.velocity.x > 0.0 {
            let gap = self.ball.center().y - self.cpu.bat.center().y;
            self.cpu.slide(gap.clamp(-0.35 * reach, 0.35 * reach), &self.setup);
        }
        if self.wait > 0.0 {
            self.wait -= dt;
            return;
        }
        let was = self.ball.center().x;
        self.ball.pos += self.velocity * dt;
        let (mine, theirs) = (self.human.bat, self.cpu.bat);
        if self.velocity.x < 0.0 && was > mine.right() && self.ball.overlaps(&mine) {
            self.ball.pos.x = mine.right();
            let aim = (self.ball.center().y - mine.center().y) / mine.size.y;
            self.velocity = Vec2::from_angle(aim * 1.6) * self.velocity.length();
        } else if self.velocity.x > 0.0 && was < theirs.left() && self.ball.overlaps(&theirs) {
            self.ball.pos.x = theirs.left() - self.ball.size.x;
            self.velocity.x = -self.velocity.x;
        }
        let [top, bottom, right] = self.setup.walls();
        let y = self.ball.pos.y.clamp(top.bottom(), bottom.top() - self.ball.size.y);
        if y != self.ball.pos.y {
            self.velocity.y = self.velocity.y.copysign(y - self.ball.pos.y);
            self.ball.pos.y = y;
        }
        // The wall behind the opponent scores for the player, and the rally goes on.
        if self.ball.right() > right.left() && self.velocity.x > 0.0 {
            self.ball.pos.x = right.left() - self.ball.size.x;
            self.velocity.x = -self.velocity.x;
            self.human.points += 1;
        }
        if self.ball.right() < 0.0 {
            self.cpu.points += 1;
            self.serve();
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let mid = self.setup.court / 2.0;
        canvas.clear(Color::BLACK);
        for y in (0..self.setup.court.y as usize).step_by(30) {
            canvas.rect(Rect::xywh(mid.x - 3.0, y as f32, 6.0, 15.0), Color::GRAY);
        }
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        for (side, dx) in [(&self.human, -100.0), (&self.cpu, 60.0)] {
            canvas.paddle(side.bat, Color::WHITE);
            canvas.text(&side.points.to_string(), Vec2::new(mid.x + dx, 40.0), 64.0, Color::WHITE);
        }
        match self.verdict() {
            Some(words) => canvas.text(words, mid - Vec2::new(Canvas::text_width(words, 60.0) / 2.0, 30.0), 60.0, Color::GREEN),
            None => canvas.ball(self.ball, Color::WHITE),
        }
    }

    fn is_running(&self) -> bool { !self.exit }
}
