//! Seeing a game as a player does: which shape is the ball, which the paddle, and how far it all shakes.
//!
//! The roles that a game gives its boxes are only hints. Start with [`Eyes::see`].

mod figure;
mod follow;
mod paint;
pub mod words;

pub use follow::FIXED_STEP;
pub use paint::Painter;

use crate::lab::{Canvas, Rect, Role, Setup};
use figure::Figure;
use follow::Follower;
use glam::Vec2;
use std::collections::VecDeque;

/// How far a picture may shake, in pixels.
const WIDEST_SHAKE: f32 = 60.0;
/// A paddle that has been away from its column for this many seconds lives there, and is not being shaken.
const LONGEST_SHAKE: f32 = 5.0;
/// What keeps within this many pixels of a wall or the paddle is its shadow or its glow.
const TRIM: f32 = 9.0;
/// The number of pictures for which a trail may last.
const LONGEST_TRAIL: usize = 100;

/// What could be seen in one picture, in the court's coordinates.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sight {
    /// The sum of every dt so far.
    pub time: f32,
    pub ball: Option<Rect>,
    pub paddle: Option<Rect>,
    /// Whether the ball has been seen to move. Until then, what is taken for it may be scenery.
    pub ball_is_known: bool,
    /// Whether a shape's place was NaN or infinite.
    pub has_lost_its_place: bool,
    /// How far the whole picture was moved. It has been taken off the ball and the paddle.
    pub shake: Vec2,
    /// Whether the pieces shake and the walls do not, so that their true places cannot be told.
    pub is_blurred: bool,
    /// Whether the ball is about to touch something that the lab does not have, such as a brick.
    pub has_obstacle: bool,
    /// A second paddle, on the right.
    pub opponent: Option<Rect>,
    /// Whether something else of a ball's size is at the paddle's line or past it, and may end the game.
    pub has_intruder: bool,
}

impl Sight {
    /// Whether the ball is in the same place in both, or is out of sight in both.
    pub fn has_the_ball_as_in(&self, other: &Sight) -> bool {
        match (self.ball, other.ball) {
            (Some(here), Some(there)) => here.center().abs_diff_eq(there.center(), 0.01),
            (here, there) => here.is_none() && there.is_none(),
        }
    }

    /// A paddle may have a shadow, or be drawn in pieces, such as a bar and two round ends.
    fn is_of_the_paddle(&self, rect: Rect) -> bool {
        self.paddle.is_some_and(|paddle| {
            paddle.center().distance(rect.center()) < 2.0 * TRIM || paddle.grown(1.0).contains(rect.center())
        })
    }
}

/// A piece of wall: the shape of this size that comes `rank`th in the picture.
struct Landmark {
    rect: Rect,
    rank: usize,
}

pub struct Eyes {
    setup: Setup,
    ball: Follower,
    paddle: Follower,
    landmarks: Vec<Landmark>,
    /// The paddle's x when it was first seen, and when it was last there.
    column: Option<(f32, f32)>,
    /// Where the ball's middle was in the latest pictures.
    path: VecDeque<Vec2>,
    latest: Sight,
}

impl Eyes {
    pub fn new(setup: &Setup, time: f32) -> Self {
        Self {
            setup: setup.clone(),
            ball: Follower::new(Role::Ball, setup),
            paddle: Follower::new(Role::Paddle, setup),
            landmarks: Vec::new(),
            column: None,
            path: VecDeque::new(),
            latest: Sight { time, ..Sight::default() },
        }
    }

    /// Looks at the next picture, which was drawn `dt` after the last.
    pub fn see(&mut self, picture: &Canvas, dt: f32) -> Sight {
        let mut figures: Vec<Figure> = picture.shapes.iter().filter_map(Figure::of).collect();
        let shake = if self.landmarks.is_empty() { self.first_shake(&figures) } else { self.shake(&figures) };
        figures.iter_mut().for_each(|figure| figure.rect.pos -= shake);

        let middle = self.setup.court.x / 2.0;
        let (left, right): (Vec<Figure>, Vec<Figure>) =
            figures.iter().partition(|figure| figure.rect.center().x < middle);
        let mut sight = Sight {
            time: self.latest.time + dt,
            ball: self.ball.find(&figures, dt),
            paddle: self.paddle.find(&left, dt),
            ball_is_known: self.ball.is_known(),
            has_lost_its_place: picture.shapes.iter().any(figure::is_nowhere),
            shake,
            opponent: right.iter().map(|figure| figure.rect).find(|&rect| self.is_an_opponent(rect)),
            ..Sight::default()
        };
        if let Some(paddle) = sight.paddle {
            if self.landmarks.is_empty() {
                self.landmarks = self.landmarks_in(&figures);
            }
            let (x, last_there) = self.column.get_or_insert((paddle.center().x, sight.time));
            if (paddle.center().x - *x).abs() < 0.01 {
                *last_there = sight.time;
            } else {
                sight.is_blurred = sight.time - *last_there < LONGEST_SHAKE;
            }
        }
        sight.has_obstacle = figures.iter().any(|figure| self.is_an_obstacle(figure, &sight));
        sight.has_intruder = left.iter().any(|figure| self.is_an_intruder(figure.rect, &sight));
        if let Some(ball) = sight.ball.filter(|ball| self.path.front() != Some(&ball.center())) {
            self.path.push_front(ball.center());
            self.path.truncate(LONGEST_TRAIL);
        }
        self.latest = sight;
        sight
    }

    fn landmarks_in(&self, figures: &[Figure]) -> Vec<Landmark> {
        const MOST: usize = 9;
        let inside = Rect::new(Vec2::ZERO, self.setup.court).grown(-self.setup.wall_thickness + 2.0);
        let reaches_the_walls =
            |rect: Rect| !inside.contains(rect.pos) || !inside.contains(rect.pos + rect.size);
        let is_long = |rect: Rect| rect.size.max_element() > self.setup.paddle.size.y * 2.0;
        let is_piece_of_wall = |figure: &Figure| {
            reaches_the_walls(figure.rect)
                && (is_long(figure.rect) || figure.has_role(Role::Wall) && !self.is_a_piece(figure))
        };
        let pieces = figures.iter().enumerate().filter(|(_, figure)| is_piece_of_wall(figure));
        let landmark = |(index, figure): (usize, &Figure)| Landmark {
            rect: figure.rect,
            rank: figures[..index].iter().filter(|earlier| earlier.rect.size == figure.rect.size).count(),
        };
        pieces.take(MOST).map(landmark).collect()
    }

    fn is_a_piece(&self, figure: &Figure) -> bool {
        [self.setup.paddle.size, self.setup.ball.size].contains(&figure.rect.size)
    }

    /// The very first picture may be shaking already. Then the walls and the paddle are all off by the same.
    fn first_shake(&self, figures: &[Figure]) -> Vec2 {
        let [top, bottom, right] = self.setup.walls();
        let is_drawn = |rect: Rect| {
            figures
                .iter()
                .any(|figure| figure.rect.size == rect.size && figure.rect.pos.abs_diff_eq(rect.pos, 0.01))
        };
        // A shadow is drawn before the wall that casts it.
        let walls = figures.iter().rev().filter(|figure| figure.rect.size == right.size);
        let offset = walls.map(|figure| figure.rect.pos - right.pos).find(|&offset| {
            offset.length() < WIDEST_SHAKE
                && [top, bottom, self.setup.paddle].iter().all(|rect| is_drawn(rect.moved(offset)))
        });
        offset.unwrap_or_default()
    }

    /// The offset on which most landmarks agree. A backdrop may stand still while the walls shake.
    fn shake(&self, figures: &[Figure]) -> Vec2 {
        let offset = |landmark: &Landmark| {
            let now =
                figures.iter().filter(|figure| figure.rect.size == landmark.rect.size).nth(landmark.rank)?;
            Some(now.rect.pos - landmark.rect.pos).filter(|offset| offset.length() < WIDEST_SHAKE)
        };
        let offsets: Vec<Vec2> = self.landmarks.iter().filter_map(offset).collect();
        let votes = |offset: &Vec2| offsets.iter().filter(|other| other.abs_diff_eq(*offset, 0.01)).count();
        offsets
            .iter()
            .copied()
            .max_by_key(|offset| (votes(offset), *offset != Vec2::ZERO))
            .unwrap_or_default()
    }

    fn is_an_opponent(&self, rect: Rect) -> bool {
        let ratio = rect.size / self.setup.paddle.size;
        rect.left() > self.setup.court.x * 0.75
            && (0.6..1.5).contains(&ratio.x)
            && (0.5..2.1).contains(&ratio.y)
    }

    fn is_an_intruder(&self, rect: Rect, sight: &Sight) -> bool {
        let is_of_the_ball = sight.ball.is_some_and(|ball| ball.grown(TRIM).contains(rect.center()));
        rect.left() < self.setup.paddle.right() + 2.0 * TRIM
            && self.ball.has_about_its_size(rect)
            && !is_of_the_ball
            && !sight.is_of_the_paddle(rect)
    }

    /// Trails, shadows and glows are behind the ball or under it. An obstacle is ahead, or was there first.
    fn is_an_obstacle(&self, figure: &Figure, sight: &Sight) -> bool {
        let (Some(ball), rect) = (sight.ball, figure.rect) else { return false };
        let Setup { court, wall_thickness, .. } = self.setup;
        let margin = wall_thickness + TRIM;
        let open_court = Rect::xywh(0.0, margin, court.x - margin, court.y - 2.0 * margin);
        let is_solid =
            figure.opacity() > 0.25 && rect.size.min_element() >= 2.0 && rect.size.max_element() >= 8.0;
        let is_paddle = sight.is_of_the_paddle(rect);
        if !is_solid || is_paddle || !rect.overlaps(&open_court) || rect.size.cmpgt(court / 2.0).all() {
            return false;
        }
        if self.latest.ball.is_none() {
            let is_its_own =
                rect.center().distance(ball.center()) < TRIM && rect.size.cmplt(ball.size * 3.0).all();
            return rect.overlaps(&ball.grown(TRIM)) && !is_its_own;
        }
        let reach = self.ball.velocity * 0.05;
        let swept = Rect::from_center(ball.center() + reach / 2.0, ball.size + reach.abs()).grown(2.0);
        !rect.overlaps(&ball)
            && rect.overlaps(&swept)
            && (rect.center() - ball.center()).dot(reach) > -rect.size.dot(reach.abs()) / 2.0
            && !self.has_flown_through(rect.center())
    }

    /// After a bounce, the ball's own trail lies ahead of it.
    fn has_flown_through(&self, point: Vec2) -> bool {
        /// In pixels. A longer one is the leap to a new serve.
        const LONGEST_STEP: f32 = 40.0;
        let radius = self.setup.ball.size.min_element() / 2.0;
        let mut steps = self.path.iter().zip(self.path.iter().skip(1));
        steps.any(|(&to, &from)| {
            Rect::from_center(from.midpoint(to), (to - from).abs()).grown(radius).contains(point)
                && from.distance(to) < LONGEST_STEP
        })
    }
}
