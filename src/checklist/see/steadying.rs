//! Working out each sight's error, where the pieces shake and the walls stand still.
//!
//! The paddle's sway shows how far the pieces are shaken. Whether the ball is shaken with the paddle shows only
//! afterwards, in which of the two ways of reading its path is the smooth one.

use super::sight::Sight;
use glam::Vec2;

/// A shorter shake than this many frames is too little to go by.
const FEWEST_FRAMES: usize = 5;
/// A ball that is within this many pixels of where its last step pointed flies smoothly.
const SMOOTH: f32 = 0.05;
/// A shake's x may be small in one frame by chance, so the largest of this many frames on each side counts.
const NEIGHBOURS: usize = 3;
/// In pixels. A paddle that is further from its column has been moved there.
const WIDEST_SHAKE: f32 = 20.0;

/// Gives an error to the last sight and to those just before it.
pub fn estimate_error(sights: &mut [Sight]) {
    let first = sights.len().saturating_sub(NEIGHBOURS + 1);
    let recent = &mut sights[first..];
    let widest = recent.iter().map(|sight| sight.sway.abs()).fold(0.0, f32::max).min(WIDEST_SHAKE);
    for sight in recent.iter_mut().filter(|sight| sight.sway != 0.0) {
        sight.error = sight.error.max(1.5 * widest);
    }
}

/// Takes the error away from each shake in which the ball's true path can be told.
pub fn steady(sights: &mut [Sight]) {
    let mut paddle_at_rest = None;
    for stretch in sights.chunk_by_mut(|a, b| (a.error == 0.0) == (b.error == 0.0)) {
        if stretch[0].error == 0.0 {
            let places: Vec<Option<Vec2>> = stretch.iter().rev().take(2).map(paddle_center).collect();
            paddle_at_rest = places[0].filter(|_| places.iter().all(|place| *place == places[0]));
        } else if stretch.len() >= FEWEST_FRAMES {
            let as_drawn: Vec<Sight> = stretch.iter().map(|sight| Sight { error: 0.0, ..*sight }).collect();
            let unshaken = paddle_at_rest.and_then(|at_rest| without_the_shake(&as_drawn, at_rest));
            let readings = [Some(as_drawn), unshaken].into_iter().flatten();
            readings
                .filter(|reading| is_smooth(reading))
                .take(1)
                .for_each(|reading| stretch.copy_from_slice(&reading));
        }
    }
}

fn paddle_center(sight: &Sight) -> Option<Vec2> {
    Some(sight.paddle?.center())
}

fn without_the_shake(sights: &[Sight], paddle_at_rest: Vec2) -> Option<Vec<Sight>> {
    let unshaken = |sight: &Sight| {
        let down = paddle_center(sight).filter(|_| !sight.is_steered)?.y - paddle_at_rest.y;
        let (ball, paddle) =
            (sight.ball?.moved(-Vec2::new(sight.sway, down)), sight.paddle?.moved(Vec2::NEG_Y * down));
        Some(Sight { ball: Some(ball), paddle: Some(paddle), ..*sight })
    };
    sights.iter().map(unshaken).collect()
}

/// Whether most of the ball's steps have the speed of the one before. A bounce changes only their direction.
fn is_smooth(sights: &[Sight]) -> bool {
    let speed = |from: &Sight, to: &Sight| {
        Some(to.ball?.center().distance(from.ball?.center()) / (to.time - from.time))
    };
    let keeps_its_speed = |three: &&[Sight]| {
        let speeds = speed(&three[0], &three[1]).zip(speed(&three[1], &three[2]));
        speeds.is_some_and(|(before, now)| (now - before).abs() * (three[2].time - three[1].time) < SMOOTH)
    };
    2 * sights.windows(3).filter(keeps_its_speed).count() > sights.len()
}
