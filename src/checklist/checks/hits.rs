//! The ball at the paddle: hits and misses.

use super::{ROUNDING, require_a_flight, require_no_leap};
use crate::checklist::play::meeting::{self, CLEAR, Ending, Meeting, NEAR, Surface};
use crate::checklist::play::shot::{LONGEST_STEP, Shot};
use crate::checklist::play::{Player, Trace, rally};
use crate::checklist::{Doubt, Finding, Verdict, blocked};
use crate::lab::{Keys, Rect, Setup};
use glam::Vec2;
use std::sync::Arc;

/// A hit is clear if the ball is level with the paddle by this many pixels, and a miss if it is this many away.
const CLEAR_HIT: f32 = 18.0;
const CLEAR_MISS: f32 = 15.0;
/// A ball that turns this near to the left edge has met a fourth wall, and `loss` deals with that.
const LEFT_EDGE: f32 = 6.0;
/// A shot that may go wrong by chance has to do so this often before it counts.
const FEWEST_FAILURES: usize = 3;

/// Its steps are so short that it shows exactly where the ball turns.
pub const SLOW_HIT: Shot = Shot { dt: 0.005, gap: 12.7, ..Shot::AT_PADDLE };

pub fn is_clear_hit(meeting: &Meeting) -> bool {
    meeting.overlap().0 >= CLEAR_HIT
}

fn is_clear_miss(meeting: &Meeting) -> bool {
    meeting.overlap().1 <= -CLEAR_MISS
}

/// Fails unless the ball came back from the paddle's face.
fn is_returned(meeting: &Meeting) -> Verdict {
    let (trace, touching) = (&meeting.trace, meeting.touching());
    let behind = -(trace.setup.paddle.size.x + trace.setup.ball.size.x / 3.0);
    let x = meeting.ball(meeting.nearest).left();
    let (saw, hint) = match meeting.ending {
        Ending::Bounced if meeting.gap + meeting.steps().last().unwrap_or_default() < behind => (
            format!("It turned back only behind the paddle, at x = {x:.1}."),
            "Which edge of the ball do you compare with which edge of the paddle? The first to meet are its left and the paddle's right.",
        ),
        // One that shivers was turned, and has `never-stuck` to answer to.
        Ending::Bounced | Ending::Shivered | Ending::Unknown => return Ok(()),
        Ending::BrokeDown if meeting.gap > behind => {
            return trace.require_no_breakdown().and(trace.require_a_place());
        }
        Ending::Leapt if meeting.gap > behind / 2.0 => return require_no_leap(meeting),
        Ending::Clung | Ending::Stopped if meeting.gap > behind / 2.0 => (
            format!("It stayed at the paddle, at x = {x:.1}."),
            "The hit is noticed, but the ball does not leave. What is its velocity afterwards?",
        ),
        _ => (format!("It went through, to x = {x:.1}."), ""),
    };
    let expected = format!("The ball touches the paddle at x = {:.0} and comes back.", touching.left());
    Err(trace
        .failure(meeting.last.min(meeting.nearest + 4), expected, saw)
        .marking(touching)
        .hinting(hint)
        .into())
}

/// The meetings with the paddle in the rallies.
fn in_rallies(player: &mut Player) -> Verdict<Vec<Meeting>> {
    let rallies = rally::rallies(player)?;
    Ok(rallies.iter().flat_map(|trace| meeting::meetings(trace, Surface::Paddle)).collect())
}

/// A paddle that notices nothing has not let a miss go by.
pub fn require_a_hit_to_count(player: &mut Player) -> Verdict {
    let is_a_return = |meeting: &Meeting| {
        let is_put_back = meeting.ending == Ending::Leapt && meeting.gap > -CLEAR;
        is_clear_hit(meeting) && (is_put_back || matches!(meeting.ending, Ending::Bounced | Ending::Shivered))
    };
    for shot in [SLOW_HIT, Shot { offset: -20.0, ..SLOW_HIT }] {
        if shot.take(player)?.meeting.as_ref().is_some_and(is_a_return) {
            return Ok(());
        }
    }
    if in_rallies(player)?.iter().any(is_a_return) || holds_up_hits_only(player)? {
        return Ok(());
    }
    blocked("The paddle must return a ball first: see `paddle-bounce`.")
}

/// Whether a hit is kept at the paddle's face, while a miss gets past it. `paddle-bounce` charges for the rest.
fn holds_up_hits_only(player: &mut Player) -> Verdict<bool> {
    let hit = SLOW_HIT.take(player)?.meeting.filter(is_clear_hit);
    let is_held_up = |hit: Meeting| matches!(hit.ending, Ending::Clung | Ending::Stopped) && hit.gap > -CLEAR;
    let miss = Shot { offset: 220.0, ..Shot::AT_PADDLE }.take(player)?.meeting.filter(is_clear_miss);
    Ok(hit.is_some_and(is_held_up) && miss.is_some_and(|miss| miss.gap < -2.0 * CLEAR))
}

pub fn paddle_bounce(player: &mut Player) -> Verdict {
    require_a_flight(player)?;
    // At the longest dt the ball moves 13 px a frame. The gaps spread where those steps land.
    let fast = |(offset, gap)| Shot { offset, gap, speed: 400.0, dt: 1.0, ..Shot::AT_PADDLE };
    let fast = [(-34.0, 14.0), (34.0, 16.6), (-15.0, 19.2), (22.0, 21.8), (0.0, 24.4)].map(fast);
    let steered = Shot { detour: 150.0, ..Shot::AT_PADDLE };
    let other_sizes = Shot {
        offset: if player.habits.draws_other_courts { 46.0 } else { 28.0 },
        on_other_court: true,
        ..Shot::AT_PADDLE
    };
    let (mut returns, mut disturbed) = (0, Vec::new());
    for shot in [SLOW_HIT].into_iter().chain(fast).chain([other_sizes, steered]) {
        let landing = shot.take(player)?;
        match &landing.meeting {
            Some(meeting) if !is_clear_hit(meeting) => {}
            Some(meeting) if meeting.is_disturbed() && meeting.ending != Ending::WentThrough => {
                disturbed.push(meeting.clone());
            }
            Some(meeting) => {
                is_returned(meeting)?;
                returns += 1;
            }
            None => never_arrives(&landing.trace)?,
        }
    }
    // Something was in the way every time, but that it should go wrong every time is no accident.
    if returns == 0
        && disturbed.len() >= FEWEST_FAILURES
        && disturbed.iter().all(|meeting| is_returned(meeting).is_err())
        && let Err(Finding::Failed(failure)) = is_returned(&disturbed[0])
    {
        return Err(failure.doubting(Doubt::NoEvidence).into());
    }

    if player.habits.own_serve.is_some() && player.habits.draws_other_courts {
        is_hit_all_along(player)?;
    }

    rally::judge(player, &[Surface::Paddle], |meeting| match meeting.ending {
        // Among several balls, the one that is followed can change.
        Ending::Leapt if meeting.gap > -CLEAR => Ok(()),
        _ if is_clear_hit(meeting) && meeting.steps().all(|step| step <= LONGEST_STEP + ROUNDING) => {
            is_returned(meeting)
        }
        _ => Ok(()),
    })?;
    for trace in rally::rallies(player)? {
        if trace.breakdown.is_some() && is_in_the_open(&trace) {
            trace.require_no_breakdown()?;
        }
    }
    if returns == 0 && !in_rallies(player)?.iter().any(is_clear_hit) {
        return blocked("The ball could not be got to the paddle.");
    }
    Ok(())
}

/// A ball on a slant can drift onto a part of the paddle that works. On a paddle this tall, it is through by then.
fn is_hit_all_along(player: &mut Player) -> Verdict {
    const SAME_COURSE: f32 = 0.3;
    for offset in [95.0, -95.0] {
        let shot = Shot { offset, on_other_court: true, paddle_height: Some(280.0), ..Shot::AT_PADDLE };
        let Some(meeting) = shot.take(player)?.meeting.filter(is_clear_hit) else { continue };
        // So far from the middle, a return whose angle depends on the hit may go anywhere. But it does turn.
        let before = meeting.velocity_on_arrival();
        let inside = meeting.trace.velocity(meeting.contact(), meeting.nearest).unwrap_or_default();
        if inside.angle_to(before).abs() < SAME_COURSE && meeting.gap < -NEAR && !meeting.is_disturbed() {
            is_returned(&meeting)?;
        }
    }
    Ok(())
}

/// Whether a run stopped with the ball and the paddle clear of everything. A panic there has no other check to answer to.
fn is_in_the_open(trace: &Trace) -> bool {
    const ROOM: f32 = 2.0 * LONGEST_STEP;
    let Some(sight) = trace.sights.last() else { return true };
    let ball_is_clear = Surface::ALL
        .into_iter()
        .all(|surface| surface.gap(&trace.setup, sight).is_some_and(|gap| gap > ROOM));
    let is_at_an_end = |paddle: Rect| paddle.top() < ROOM || paddle.bottom() > trace.setup.court.y - ROOM;
    ball_is_clear && !sight.paddle.is_some_and(is_at_an_end)
}

/// Fails if the ball was heading for the paddle, and turned back in thin air.
fn never_arrives(trace: &Arc<Trace>) -> Verdict {
    let Some((frame, ball)) = trace.balls().min_by(|a, b| a.1.left().total_cmp(&b.1.left())) else {
        return Ok(());
    };
    let is_a_turn = trace.balls().next().is_some_and(|(first, _)| frame > first)
        && frame + 3 < trace.last()
        && trace.stillness() == 0.0;
    // Under a long shake, a ball can come and go with no picture sharp enough to measure.
    let has_arrived = ball.left() < trace.setup.paddle.right() + NEAR;
    if !is_a_turn || has_arrived || trace.may_have_been_turned(frame, Surface::Paddle) {
        return Ok(());
    }
    let expected =
        format!("The ball touches the paddle at x = {} and comes back.", trace.setup.paddle.right());
    Err(trace
        .failure(frame + 3, expected, format!("It turned back early, at x = {:.1}.", ball.left()))
        .into())
}

pub fn paddle_edge(player: &mut Player) -> Verdict {
    require_a_flight(player)?;
    let clipped = [returns_a_clip(player, -1.0)?, returns_a_clip(player, 1.0)?];
    if clipped.contains(&true) { Ok(()) } else { blocked("The ball could not be got to the paddle's end.") }
}

/// Sends the ball at one end of the paddle: -1 is the top. Says whether it got there.
///
/// Under a fixed step, a ball on a slant may be past the end by the time that the game looks. So a clip that is
/// not returned is tried again, with the steps landing elsewhere. A game that tests one point returns none.
fn returns_a_clip(player: &mut Player, end: f32) -> Verdict<bool> {
    /// The ball's middle is past the paddle's end, and only this many pixels of it touch.
    const CLIP: f32 = 4.0;
    const TRIES: u8 = 8;
    let Setup { paddle, ball, .. } = Setup::default();
    let offset = end * ((paddle.size.y + ball.size.y) / 2.0 - CLIP);
    let usual_depth = SLOW_HIT.take(player)?.meeting.map_or(0.0, |meeting| meeting.gap.min(0.0));
    let is_a_clip = |meeting: &Meeting| {
        (ROUNDING..ball.size.y / 2.0).contains(&meeting.overlap_at_contact())
            && !meeting.is_disturbed_on_arrival()
    };
    let mut failures = Vec::new();
    for earlier_tries in 0..TRIES {
        let gap = SLOW_HIT.gap + 1.3 * f32::from(earlier_tries);
        let meeting = Shot { offset, gap, outwards: true, ..SLOW_HIT }.take(player)?.meeting;
        let Some(meeting) = meeting.filter(is_a_clip) else { continue };
        match is_returned(&meeting).and(is_returned_at_once(&meeting, usual_depth)) {
            Ok(()) => return Ok(true),
            Err(finding) => failures.push(finding),
        }
    }
    if failures.len() < FEWEST_FAILURES { Ok(false) } else { Err(failures.remove(0)) }
}

fn is_returned_at_once(meeting: &Meeting, usual_depth: f32) -> Verdict {
    if meeting.gap >= usual_depth - 1.5 * CLEAR {
        return Ok(());
    }
    let saw = format!("It got {:.0} px past the face first.", -meeting.gap);
    let failure =
        meeting.trace.failure(meeting.nearest, "The ball comes back as soon as it clips the paddle.", saw);
    Err(failure.marking(meeting.touching()).into())
}

fn goes_by(meeting: &Meeting) -> Verdict {
    let turn = meeting.ball(meeting.nearest);
    if meeting.ending != Ending::Bounced || !is_clear_miss(meeting) || turn.left() <= LEFT_EDGE {
        return Ok(());
    }
    let expected = format!("The ball misses the paddle by {:.0} px and goes by.", -meeting.overlap().1);
    let failure = meeting.trace.failure(
        meeting.last + 2,
        expected,
        format!("It turned back at x = {:.1}.", turn.left()),
    );
    Err(failure.marking(turn.moved(Vec2::NEG_X * turn.size.x)).into())
}

pub fn paddle_miss(player: &mut Player) -> Verdict {
    require_a_flight(player)?;
    let mut misses = 0;
    for offset in [-80.0_f32, 80.0, -220.0, 220.0] {
        let level = Shot { offset, ..Shot::AT_PADDLE };
        // If something was in the way, the ball is sent by another route.
        let slanted = Shot { sideways: 150.0 * offset.signum(), outwards: true, gap: 45.0, ..level };
        let from_afar = Shot { gap: 150.0, speed: 220.0, ..level };
        for shot in [level, slanted, from_afar] {
            let Some(meeting) = shot.take(player)?.meeting.filter(is_clear_miss) else { continue };
            if meeting.ending != Ending::Bounced || !meeting.is_disturbed_on_arrival() {
                goes_by(&meeting)?;
                misses += 1;
                break;
            }
        }
    }
    if misses == 0 {
        return blocked("The ball could not be got past the paddle.");
    }
    require_a_hit_to_count(player)
}

pub fn no_late_save(player: &mut Player) -> Verdict {
    require_a_flight(player)?;
    for offset in [95.0, -95.0, 130.0] {
        if gets_level_from_behind(player, offset)? {
            return require_a_hit_to_count(player);
        }
    }
    blocked("The paddle could not be got level with a ball that had passed it.")
}

/// Lets the ball past a paddle that stands well into the court, and steers the paddle level with it. Says whether
/// it got there.
fn gets_level_from_behind(player: &mut Player, offset: f32) -> Verdict<bool> {
    const INTO_THE_COURT: Vec2 = Vec2::new(230.0, 0.0);
    let shot = Shot { offset, gap: 0.0, ..Shot::AT_PADDLE };
    let mut setup = shot.setup(&player.habits);
    setup.paddle.pos += INTO_THE_COURT;
    if setup.ball.left() < Setup::default().ball.left() - 1.0 {
        setup.ball.pos += INTO_THE_COURT;
    }
    let steering = player.habits.steering;
    let story = "Let the ball past a paddle at x = 240, then steered the paddle level with it.";
    let (trace, from) = player.watch(story, setup, |run| {
        shot.approach(run, steering);
        run.dt = run.dt.min(0.016);
        run.wait(0.15);
        let from = run.trace.last();
        while let (Some(ball), Some(paddle), false) = (run.now().ball, run.now().paddle, run.is_over()) {
            if ball.left() < 40.0 || ball.left() > paddle.left() || run.trace.last() > from + 60 {
                break;
            }
            let keys = if ball.center().y < paddle.center().y { steering.up } else { steering.down };
            run.pass(2.0 * run.dt, keys.unwrap_or(Keys::NONE));
        }
        from
    })?;
    let (mut was_level, mut leftmost) = (false, None::<Rect>);
    for (frame, ball) in trace.balls().filter(|&(frame, _)| frame >= from) {
        let Some(paddle) = trace.sights[frame].paddle else { continue };
        let furthest = leftmost.filter(|furthest| furthest.left() < ball.left()).unwrap_or(ball);
        leftmost = Some(furthest);
        if furthest.right() > paddle.left() - CLEAR || furthest.left() < 40.0 {
            continue;
        }
        was_level |= (ball.center().y - paddle.center().y).abs() < paddle.size.y / 2.0;
        if ball.left() > furthest.left() + NEAR
            && !trace.sights[from..=frame].iter().any(|sight| sight.has_obstacle)
        {
            let saw = format!(
                "By frame {frame} it had come back from x = {:.1} to {:.1}.",
                furthest.left(),
                ball.left()
            );
            return Err(trace.failure(frame, "The ball keeps going left.", saw).marking(furthest).into());
        }
    }
    Ok(was_level)
}
