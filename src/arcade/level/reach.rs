//! Where the balls can ever get to, and so whether a level can end.
//!
//! Growing every wall by the ball's size turns the ball into a point. The walls' edges then cut the court
//! into cells that are wholly free or wholly blocked, and a flood fill finds those that the ball can reach.

use crate::arcade::{BallRules, Bounce, Moves, PaddleRules, Rules};
use crate::lab::Rect;
use glam::Vec2;
use std::ops::Range;

/// Why the level can never end, or never be won, or nothing.
pub fn warning(rules: &Rules) -> Option<String> {
    let reaches: Vec<Reach> = rules.balls.iter().map(|ball| Reach::of(ball, rules)).collect();
    let some_ball_meets = |rect: Rect| reaches.iter().any(|reach| reach.meets(rect));
    let can_leave =
        |reach: &Reach| rules.goals.iter().any(|goal| reach.meets(goal.edge.strip(rules.court, 1.0)));
    let sealed = reaches.iter().position(|reach| !can_leave(reach));
    let bricks = rules.bricks.iter().filter(|brick| some_ball_meets(brick.rect)).count();
    let scores_for_ever = rules.points.hit > 0
        && rules.paddles.iter().any(|paddle| some_ball_meets(range_of(paddle)))
        || rules.points.goal > 0 && rules.has_two_teams() && sealed.is_none();
    let goals =
        if rules.has_two_teams() { reaches.iter().filter(|reach| can_leave(reach)).count() } else { 0 };
    let most_points =
        bricks as u64 * u64::from(rules.points.brick) + goals as u64 * u64::from(rules.points.goal);

    // For each aim that the level has, what stands in its way.
    let mut aims = Vec::new();
    if rules.end.no_bricks {
        let left = rules.bricks.len() - bricks;
        aims.push((left > 0).then(|| format!("no ball can reach {left} of its bricks")));
    }
    if let Some(score) = rules.end.score {
        let is_too_high = !scores_for_ever && most_points < u64::from(score);
        aims.push(is_too_high.then(|| format!("at most {most_points} of its {score} points can be scored")));
    }
    let mut causes: Vec<String> = aims.iter().cloned().collect::<Option<_>>()?;
    let can_be_lost = rules.end.seconds.is_some() || rules.end.lives.is_some() && sealed.is_none();
    if can_be_lost {
        return (!aims.is_empty()).then(|| format!("it can never be won: {}", causes.join(", and ")));
    }
    if let (Some(index), Some(_)) = (sealed, rules.end.lives) {
        causes.push(format!("ball {} can never reach a goal, so no life is lost", index + 1));
    }
    let causes = if causes.is_empty() { "it has no [end]".to_owned() } else { causes.join(", and ") };
    Some(format!("it can never end: {causes}"))
}

/// Everywhere that a paddle can be.
fn range_of(paddle: &PaddleRules) -> Rect {
    let PaddleRules { rect, area, .. } = paddle;
    match paddle.moves {
        Moves::Vertical => Rect::xywh(rect.left(), area.top(), rect.size.x, area.size.y),
        Moves::Horizontal => Rect::xywh(area.left(), rect.top(), area.size.x, rect.size.y),
        Moves::Both => *area,
    }
}

struct Reach {
    ball_size: Vec2,
    /// The edges of the cells, along x and along y.
    cuts: [Vec<f32>; 2],
    /// Column by column.
    reached: Vec<Vec<bool>>,
}

impl Reach {
    fn of(ball: &BallRules, rules: &Rules) -> Self {
        // A ball that flies along an axis stays on that line, unless something can give it an angle.
        let straight = Self::flood(ball, rules, ball.velocity.to_array().map(|part| part != 0.0));
        let can_turn = |paddle: &PaddleRules| {
            straight.meets(range_of(paddle))
                && (paddle.bounce == Bounce::Segments || !rules.power_ups.kinds.is_empty())
        };
        if ball.velocity.cmpeq(Vec2::ZERO).any() && rules.paddles.iter().any(can_turn) {
            Self::flood(ball, rules, [true; 2])
        } else {
            straight
        }
    }

    fn flood(ball: &BallRules, rules: &Rules, may_move: [bool; 2]) -> Self {
        let (ball_size, court) = (ball.rect.size, Rect::new(Vec2::ZERO, rules.court));
        let cuts = [0, 1].map(|axis| {
            let edges = rules
                .walls
                .iter()
                .chain([&court])
                .flat_map(|rect| [rect.pos[axis] - ball_size[axis], rect.pos[axis] + rect.size[axis]]);
            let mut cuts: Vec<f32> =
                edges.chain([ball.rect.pos[axis] - 0.01, ball.rect.pos[axis] + 0.01]).collect();
            cuts.sort_by(f32::total_cmp);
            cuts.dedup();
            cuts
        });
        let none = vec![vec![false; cuts[1].len() - 1]; cuts[0].len() - 1];
        let (mut reach, mut blocked) = (Self { ball_size, cuts, reached: none.clone() }, none);
        for &wall in &rules.walls {
            let [columns, rows] = reach.cells(wall.pos - ball_size, wall.pos + wall.size);
            blocked[columns].iter_mut().for_each(|column| column[rows.clone()].fill(true));
        }
        let [columns, rows] = reach.cells(ball.rect.pos - 0.01, ball.rect.pos + 0.01);
        let mut waiting: Vec<(usize, usize)> =
            columns.flat_map(|column| rows.clone().map(move |row| (column, row))).collect();
        while let Some((column, row)) = waiting.pop() {
            let is_free = blocked.get(column).and_then(|column| column.get(row)) == Some(&false);
            if !is_free || std::mem::replace(&mut reach.reached[column][row], true) {
                continue;
            }
            if may_move[0] {
                waiting.extend([(column.saturating_sub(1), row), (column + 1, row)]);
            }
            if may_move[1] {
                waiting.extend([(column, row.saturating_sub(1)), (column, row + 1)]);
            }
        }
        reach
    }

    /// The columns and the rows that have some part between two corners.
    fn cells(&self, from: Vec2, to: Vec2) -> [Range<usize>; 2] {
        [0, 1].map(|axis| {
            let cuts = &self.cuts[axis];
            let first = cuts.partition_point(|&cut| cut <= from[axis]).saturating_sub(1);
            first..cuts.partition_point(|&cut| cut < to[axis]).clamp(first, cuts.len() - 1)
        })
    }

    fn meets(&self, rect: Rect) -> bool {
        let [columns, rows] = self.cells(rect.pos - self.ball_size, rect.pos + rect.size);
        self.reached[columns].iter().any(|column| column[rows.clone()].contains(&true))
    }
}
