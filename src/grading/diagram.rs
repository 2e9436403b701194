//! The picture of a fault, as boxes for the page's template to draw.

use crate::checklist::{CheckResult, FaultFrame, Group};
use crate::lab::Rect;
use glam::Vec2;

const ASPECT: Vec2 = Vec2::new(4.0, 3.0);
const SMALLEST_VIEW: f32 = 240.0;
/// How many of the paddle's last places the view takes in.
const PADDLE_FRAMES: usize = 12;

pub struct Diagram {
    pub view: Rect,
    /// Each box with its CSS class, from back to front.
    pub boxes: Vec<(&'static str, Rect)>,
    /// The ball's path, as the `points` of a polyline.
    pub path: String,
    pub frame: usize,
    pub has_expected: bool,
}

impl Diagram {
    /// `None` where there is nothing to see, as with the clock.
    pub fn of(result: &CheckResult) -> Option<Self> {
        let FaultFrame { trace, frame, expected } = result.fault_frame()?;
        let court = Rect::new(Vec2::ZERO, trace.setup.court);
        // A game can draw anywhere, even at NaN.
        let near = |rect: &Rect| {
            court.grown(2000.0).contains(rect.pos)
                && rect.size.cmpge(Vec2::ZERO).all()
                && rect.size.is_finite()
        };
        let sights = trace.sights.get(trace.start.min(*frame)..=*frame)?;
        let balls: Vec<Rect> = sights.iter().filter_map(|sight| sight.ball).filter(near).collect();
        let paddles: Vec<Rect> = sights.iter().filter_map(|sight| sight.paddle).filter(near).collect();
        let subject = match result.check.group {
            Group::StartUp => vec![court],
            Group::Paddle => paddles[paddles.len().saturating_sub(PADDLE_FRAMES)..].to_vec(),
            Group::Ball | Group::Notes => balls.clone(),
            Group::DeltaTime => return None,
        };
        let mut boxes = vec![("court", court)];
        boxes.extend(trace.setup.walls().map(|wall| ("wall", wall)));
        for (path, class) in [(&paddles, "paddle"), (&balls, "ball")] {
            boxes.extend(
                path.iter().map(|&rect| ("earlier", rect)).chain(path.last().map(|&rect| (class, rect))),
            );
        }
        boxes.extend(expected.filter(near).map(|rect| ("expected", rect.grown(1.5))));
        boxes.dedup();
        let path =
            balls.iter().map(|ball| format!("{:.1},{:.1} ", ball.center().x, ball.center().y)).collect();
        let view = around(subject.into_iter().chain(expected.filter(near))).unwrap_or(court);
        Some(Self { view, boxes, path, frame: *frame, has_expected: expected.is_some() })
    }
}

/// A 4:3 view that holds all the boxes with a margin.
fn around(boxes: impl Iterator<Item = Rect>) -> Option<Rect> {
    let corners = boxes.map(|rect| (rect.pos, rect.pos + rect.size));
    let (min, max) = corners.reduce(|(min, max), (pos, end)| (min.min(pos), max.max(end)))?;
    let side = ((max - min + 80.0) / ASPECT * ASPECT.x).max_element().max(SMALLEST_VIEW);
    Some(Rect::from_center((min + max) / 2.0, Vec2::splat(side)).fitting(ASPECT))
}
