//! Solutions with one fault each, and the check that names the fault.

use super::*;

const LEVEL_WITH_PADDLE: &str =
    "self.ball.bottom() > self.paddle.top() && self.ball.top() < self.paddle.bottom()";

#[rustfmt::skip]
pub fn all() -> Vec<(&'static str, &'static str, String)> {
    let hit_if = |test: &str| solution(&[(HIT, &format!("self.velocity.x < 0.0 && {test}"))]);
    let fault = |old, new| solution(&[(old, new)]);
    vec![
        ("starts", "a wall is missing", fault("in self.setup.walls()", "in self.setup.walls().into_iter().skip(1)")),
        ("starts", "the walls are a fixed size", fault("in self.setup.walls()", "in (Setup { wall_thickness: 15.0, ..self.setup.clone() }).walls()")),
        ("starts", "the ball is drawn about its corner", fault("canvas.ball(self.ball,", "canvas.ball(Rect::from_center(self.ball.pos, self.ball.size),")),
        ("starts", "the ball always starts in the centre", fault("ball: setup.ball,", "ball: Rect::from_center(setup.court / 2.0, setup.ball.size),")),
        ("starts", "the paddle is always centred", fault("paddle: setup.paddle,", "paddle: Rect::new(glam::Vec2::new(10.0, 334.0), setup.paddle.size),")),
        ("starts", "the ball is blue on blue", fault("self.ball, Color::WHITE", "self.ball, Color::BLUE")),
        ("quits", "Q quits instead", fault("Key::Escape", "Key::Q")),
        ("frame-limit", "there is no limiter", fault(LIMIT, "")),
        ("frame-limit", "it always waits 16 ms", fault(LIMIT, "clock.sleep_until(clock.now() + Duration::from_millis(16));")),
        ("frame-limit", "it waits for 33 ms", fault("from_millis(16)", "from_millis(33)")),
        ("frame-limit", "it waits for 15 ms", fault("from_millis(16)", "from_millis(15)")),
        ("frame-limit", "the limiter never ends", fault(LIMIT, "while clock.now() > self.previous {}")),
        ("delta-time", "dt is not really measured", fault("dt.min(0.033)", "if dt > 0.033 { 0.033 } else { 0.016 }")),
        ("delta-time", "dt is in milliseconds", fault("dt.min(0.033)", "(dt * 1000.0).min(33.0)")),
        ("delta-time", "dt is measured before the wait", solution(&[(LIMIT, ""), ("self.previous = now;", &format!("{LIMIT} self.previous = clock.now();"))])),
        ("dt-cap", "there is no cap", fault("dt.min(0.033)", "dt")),
        ("dt-cap", "the cap is wrong", fault("0.033)", "0.05)")),
        ("dt-cap", "the cap is ten times too large", fault("0.033)", "0.33)")),
        ("paddle-keys", "W and S are swapped", fault("+= self.direction *", "-= self.direction *")),
        ("paddle-keys", "it never stops", solution(&[("self.direction = 0.0;", ""), ("direction -= 1.0", "direction = -1.0"), ("direction += 1.0", "direction = 1.0")])),
        ("paddle-speed", "it moves by the frame", fault("paddle_speed * dt", "paddle_speed / 60.0")),
        ("paddle-speed", "its speed is fixed", fault("self.setup.paddle_speed", "500.0")),
        ("paddle-speed", "whole-pixel positions", fault(MOVE_PADDLE, "self.paddle.pos.y = (self.paddle.pos.y + self.direction * self.setup.paddle_speed * dt).trunc();")),
        ("paddle-in-update", "input moves it", fault("self.direction += 1.0;", "self.paddle.pos.y += 8.0;")),
        ("paddle-on-screen", "it is not kept on screen", fault(KEEP_PADDLE, "")),
        ("paddle-on-screen", "its height is forgotten", fault(" - self.paddle.size.y)", ")")),
        ("paddle-on-screen", "it is limited before it moves", solution(&[(KEEP_PADDLE, ""), (MOVE_PADDLE, &format!("{KEEP_PADDLE} {MOVE_PADDLE}"))])),
        ("paddle-on-screen", "it panics at the top", fault(KEEP_PADDLE, "assert!(self.paddle.top() > 0.0);")),
        ("ball-moves", "it moves by the frame", fault("self.velocity * dt", "self.velocity * 0.016")),
        ("ball-moves", "whole-pixel positions", fault(MOVE_BALL, "self.ball.pos = (self.ball.pos + self.velocity * dt).trunc();")),
        ("ball-moves", "only x moves", fault(MOVE_BALL, "self.ball.pos.x += self.velocity.x * dt;")),
        ("ball-moves", "its position is NaN", fault("self.velocity * dt", "glam::Vec2::ZERO.normalize() * self.velocity")),
        ("wall-bounce", "a wall reverses both components", fault("self.velocity.x *= -1.0;", "self.velocity *= -1.0;")),
        ("wall-bounce", "the bottom wall does nothing", fault("if self.ball.pos.y > high.y", "if false")),
        ("wall-bounce", "the top wall reverses the wrong one", fault("= low; self.velocity.y", "= low; self.velocity.x")),
        ("wall-bounce", "a wall panics", fault("self.ball.pos.y = low;", "None::<u8>.unwrap();")),
        ("never-stuck", "it sticks in a wall", fault("self.ball.pos.y = high.y;", "")),
        ("never-stuck", "it sticks in the paddle", fault(PUSH_OUT, "")),
        ("never-stuck", "it sinks in and sticks", solution(&[(BOUNDS, "(0.0, court)"), ("self.ball.pos.x = high.x;", "")])),
        ("paddle-bounce", "the ball skips a thin hit zone", hit_if(&format!("(20.0..25.0).contains(&self.ball.left()) && {LEVEL_WITH_PADDLE}"))),
        ("paddle-bounce", "only the top half hits", hit_if(&format!("{HIT} && self.ball.top() < self.paddle.center().y"))),
        ("paddle-bounce", "it tests where the paddle started", hit_if("self.ball.overlaps(&self.setup.paddle)")),
        ("paddle-miss", "height is ignored", hit_if("self.ball.left() < self.paddle.right()")),
        ("paddle-miss", "only the top end is tested", hit_if("self.ball.left() < self.paddle.right() && self.ball.bottom() > self.paddle.top()")),
        ("loss", "it never ends", fault(LOST, "false")),
        ("loss", "it ends at the paddle", fault(LOST, "self.ball.left() < self.paddle.right()")),
        ("loss", "it ends at the right wall", fault(LOST, "self.ball.right() < 0.0 || self.ball.pos.x >= high.x")),
        ("loss", "it ends at once", fault(LOST, "self.ball.right() > 0.0")),
        ("loss", "it serves again", fault("< 0.0 { self.running = false; }", "< 0.0 { self.ball.pos = court / 2.0; }")),
        ("no-overlap", "the ball sinks into the walls", fault(BOUNDS, "(0.0, court - wall)")),
        ("no-overlap", "no push-out at a wall", fault("self.ball.pos.y = low; self.velocity.y *= -1.0;", "self.velocity.y = self.velocity.y.abs();")),
        ("no-overlap", "no push-out at the paddle", solution(&[(PUSH_OUT, ""), (RETURN, "self.velocity.x = self.velocity.x.abs();")])),
        ("no-overlap", "collisions come before the move", solution(&[(MOVE_BALL, ""), (&format!("if {LOST}"), &format!("{MOVE_BALL} if {LOST}"))])),
        ("paddle-edge", "the test uses the ball's centre", hit_if("self.paddle.contains(self.ball.center())")),
        ("paddle-edge", "the test uses the ball's corner", hit_if("self.paddle.contains(self.ball.pos)")),
        ("no-late-save", "the ball is returned from behind", hit_if(&format!("self.ball.left() < self.paddle.right() && {LEVEL_WITH_PADDLE}"))),
        ("arrow-keys", "Down does nothing", fault(" || keys.is_down(Key::Down)", "")),
        ("warnings", "a variable is unused", fault(MOVE_BALL, "let spare = 1; self.ball.pos += self.velocity * dt;")),
        ("readme", "there is no README", solution(&[])),
    ]
}
