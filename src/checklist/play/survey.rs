//! Looking the court over: which of the walls, the paddle and the ball can a player make out?

use super::meeting::Surface;
use super::{Player, Trace};
use crate::checklist::Verdict;
use crate::checklist::see::{Painter, Sight};
use crate::lab::{Canvas, Rect, Setup};
use glam::Vec2;
use std::sync::Arc;

/// A thing may fade in, blink or be lost in a flash. So this many pictures are taken, this many seconds apart.
const PICTURES: usize = 12;
const INTERVAL: f32 = 0.09;
/// It has to show in this share of them.
const OFTEN: f32 = 0.4;

#[derive(Clone)]
pub struct Survey {
    pub trace: Arc<Trace>,
    /// The first wall that is not to be seen where `Setup` has it.
    pub missing_wall: Option<Surface>,
    pub paddle_shows: bool,
    pub ball_shows: bool,
}

pub fn survey(player: &mut Player, story: &str, setup: Setup) -> Verdict<Survey> {
    let (trace, pictures) = player.watch(story, setup, |run| {
        let mut pictures = vec![(run.now(), run.picture.clone())];
        while pictures.len() < PICTURES && !run.is_over() {
            run.wait(INTERVAL);
            // A ball that has been lost says nothing about how it is drawn.
            if run.is_over() || run.now().ball.is_some_and(|ball| ball.left() < 0.0) {
                break;
            }
            pictures.push((run.now(), run.picture.clone()));
        }
        pictures
    })?;
    let painter = &mut player.painter;
    let is_often = |count: usize| count as f32 >= OFTEN * pictures.len() as f32;
    let mut shows = |piece: fn(&Sight) -> Option<Rect>| {
        let showing = pictures.iter().filter(|(sight, picture)| {
            piece(sight).is_some_and(|rect| painter.stands_out(picture, rect.moved(sight.shake)))
        });
        is_often(showing.count())
    };
    let (paddle_shows, ball_shows) = (shows(|sight| sight.paddle), shows(|sight| sight.ball));
    let missing_wall = Surface::WALLS.into_iter().zip(trace.setup.walls()).find(|&(surface, wall)| {
        let showing = pictures
            .iter()
            .filter(|(sight, picture)| has_edge(painter, picture, wall.moved(sight.shake), surface));
        !is_often(showing.count())
    });
    Ok(Survey { missing_wall: missing_wall.map(|(surface, _)| surface), trace, paddle_shows, ball_shows })
}

/// Whether the colour changes at a wall's face, somewhere in each third of it. So a wall may be dashed, or
/// only a line, and may meet the others in any way.
fn has_edge(painter: &mut Painter, picture: &Canvas, wall: Rect, surface: Surface) -> bool {
    const THIRDS: [[f32; 4]; 3] =
        [[-0.44, -0.403, -0.37, -0.311], [-0.13, -0.091, 0.07, 0.121], [0.3, 0.343, 0.39, 0.432]];
    let normal = surface.normal();
    let face = wall.center() + normal * wall.size / 2.0;
    let mut changes_at = |along: f32| {
        let point = face + (Vec2::ONE - normal.abs()) * wall.size * along;
        [0.5, 1.5]
            .into_iter()
            .any(|depth| painter.differ(picture, point - normal * depth, point + normal * 1.5))
    };
    THIRDS.iter().all(|third| third.iter().any(|&along| changes_at(along)))
}
