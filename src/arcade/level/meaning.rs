//! What a level means, in words: the output of `pong levels FILE`.

use crate::arcade::{Control, End, PaddleRules, Rules, SpeedUp};
use crate::lab::Setup;
use crate::support::text::count;

pub fn of_lab(setup: &Setup) -> Vec<String> {
    let Setup { court, wall_thickness, paddle, paddle_speed, ball, ball_velocity } = setup;
    vec![
        format!("court: {} x {}, with {wall_thickness} px walls and the left side open", court.x, court.y),
        format!("paddle: {} x {} at {}, {paddle_speed} px/s", paddle.size.x, paddle.size.y, paddle.pos),
        format!("ball: {} px at {}, served at {ball_velocity} px/s", ball.size.x, ball.pos),
        "ends: when the ball leaves on the left".to_owned(),
    ]
}

pub fn of_arcade(rules: &Rules) -> Vec<String> {
    let (court, walls) = (rules.court, count(rules.walls.len(), "wall"));
    let mut lines = vec![format!(
        "court: {} x {}, with {walls} and {}",
        court.x,
        court.y,
        count(rules.bricks.len(), "brick")
    )];
    lines.extend(
        rules
            .goals
            .iter()
            .map(|goal| format!("goal: team {} defends the {} edge", goal.team + 1, word(goal.edge))),
    );
    lines.extend(rules.moving_walls.iter().map(|wall| {
        format!(
            "moving wall: from {} to {} and back, at {} px/s",
            wall.rect.pos,
            wall.rect.pos + wall.travel,
            wall.speed
        )
    }));
    lines.extend(rules.paddles.iter().map(paddle));
    lines.extend(rules.balls.iter().map(|ball| {
        let (rect, wait) = (ball.rect, rules.serve.countdown + ball.delay);
        format!("ball: {} px at {}, served at {} px/s after {wait} s", rect.size.x, rect.pos, ball.velocity)
    }));
    lines.push(format!("speed-up: {}", speed_up(&rules.speed_up)));
    if let Some(kinds) = joined(rules.power_ups.kinds.iter().map(|kind| Some(kind.name().to_owned())), ", ") {
        let deeds =
            count(rules.power_ups.every as usize, if rules.bricks.is_empty() { "return" } else { "brick" });
        lines.push(format!(
            "power-ups: {kinds}; one falls for every {deeds}, and lasts {} s",
            rules.power_ups.seconds
        ));
    }
    let points = &rules.points;
    lines.push(format!(
        "points: {} for a hit, {} for a brick, {} for a goal",
        points.hit, points.brick, points.goal
    ));
    lines.push(format!("ends: {}", end(&rules.end)));
    lines
}

fn paddle(paddle: &PaddleRules) -> String {
    let by = match paddle.control {
        Control::Player => "WASD or the arrows".to_owned(),
        Control::Wasd => "WASD".to_owned(),
        Control::Arrows => "the arrows".to_owned(),
        Control::Mouse => "the mouse or the keys".to_owned(),
        Control::Computer => format!("the computer ({})", word(paddle.strength)),
    };
    let (size, pos, team, speed) = (paddle.rect.size, paddle.rect.pos, paddle.team + 1, paddle.speed);
    let (moves, bounce) = (word(paddle.moves), word(paddle.bounce));
    format!(
        "paddle: {} x {} at {pos}, team {team}, {speed} px/s, moves {moves}, by {by}, bounce {bounce}",
        size.x, size.y
    )
}

fn speed_up(speed_up: &SpeedUp) -> String {
    let SpeedUp { factor, at_hits, per_second, max } = speed_up;
    let hits = if at_hits.is_empty() { "every hit".to_owned() } else { format!("hits {at_hits:?}") };
    let parts = [
        (*factor != 1.0).then(|| format!("x {factor} at {hits}")),
        (*per_second > 0.0).then(|| format!("{per_second} px/s more each second")),
    ];
    joined(parts, " and ").map_or("none".to_owned(), |parts| format!("{parts}, up to {max} px/s"))
}

fn end(end: &End) -> String {
    let parts = [
        end.lives.map(|lives| format!("when a team's lives ({lives}) run out")),
        end.score.map(|score| format!("at a score of {score}")),
        end.seconds.map(|seconds| format!("after {seconds} s")),
        end.no_bricks.then(|| "when no brick is left".to_owned()),
    ];
    joined(parts, ", or ").unwrap_or("only on Escape".to_owned())
}

fn joined(parts: impl IntoIterator<Item = Option<String>>, separator: &str) -> Option<String> {
    parts.into_iter().flatten().reduce(|all, part| all + separator + &part)
}

/// A choice as the file writes it.
fn word(choice: impl std::fmt::Debug) -> String {
    format!("{choice:?}").to_lowercase()
}
