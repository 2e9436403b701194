//! The frame limit, delta time and its cap, on the simulated clock.

use crate::checklist::{Finding, Runner, Scenario, Trace, Verdict};
use crate::engine::pacing::LAB_MAX_DT;
use crate::lab::Setup;
use crate::student::child::wire::Method;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// How far off a time may be, in milliseconds. A game may count in whole ones.
const WHOLE_MS: f32 = 1.1;
/// On average the rounding cancels out, so only a little is allowed beyond 16 to 17.
const MEAN_FRAME_MS: RangeInclusive<f32> = 15.85..=17.15;
/// 33 ms, or 1/30 s, which is near enough.
const CAPPED_DT_MS: RangeInclusive<f32> = 32.5..=33.4;
/// Frames that let a limiter find its rhythm before any is judged.
const WARM_UP: usize = 2;

/// One judged frame, in milliseconds.
struct TimedFrame {
    snapshot: usize,
    work: f32,
    waited: f32,
    lasted: f32,
    dt: f32,
}

/// Runs frames whose work takes the given times.
fn run(runner: &mut Runner, story: &str, works: &[f32]) -> Verdict<(Arc<Trace>, Vec<TimedFrame>)> {
    let scenario = |whole_frames: bool| {
        [1.0; WARM_UP].iter().chain(works).fold(Scenario::new(story, Setup::default()), |scenario, &work| {
            let scenario = scenario.delta_time(work);
            if whole_frames { scenario.rest_of_frame(0.016, None) } else { scenario }
        })
    };
    let trace = match runner.run(scenario(true)) {
        // A fault elsewhere in the frame belongs to another group.
        Err(finding @ Finding::Failed(_)) if !finding.broke_in(Method::DeltaTime) => {
            runner.run(scenario(false))?
        }
        other => other?,
    };
    let frames = works.iter().zip(WARM_UP..).map(|(&work, snapshot)| {
        let (before, timing) = (trace.timings[snapshot - 1], trace.timings[snapshot]);
        let since = |time| timing.returned.saturating_sub(time).as_secs_f32() * 1e3;
        TimedFrame {
            snapshot,
            work,
            waited: since(timing.called),
            lasted: since(before.returned),
            dt: timing.dt * 1e3,
        }
    });
    let frames = frames.collect();
    Ok((trace, frames))
}

pub fn frame_limit(runner: &mut Runner) -> Verdict {
    let works = [1.0, 1.0, 4.0, 4.0, 9.0, 9.0, 13.0, 2.0, 6.0, 11.0];
    let (trace, frames) = run(runner, "Ran quick frames, with 1 to 13 ms of work in each.", &works)?;
    for frame in &frames {
        lasts_a_frame(&trace, frame)?;
    }
    let mean = frames.iter().map(|frame| frame.lasted).sum::<f32>() / frames.len() as f32;
    if !MEAN_FRAME_MS.contains(&mean) {
        let saw = format!("They lasted {mean:.2} ms on average.");
        return Err(trace.failure(WARM_UP, "Each lasts 16 to 17 ms in all.", saw).into());
    }

    let works = [20.0, 27.0, 200.0, 1.0, 1.0, 1.0];
    let (trace, frames) = run(runner, "Ran frames with 20, 27 and 200 ms of work, then quick ones.", &works)?;
    if let Some(slow) = frames[..3].iter().find(|frame| frame.waited > WHOLE_MS) {
        let saw = format!("After {} ms of work it waited {:.1} ms more.", slow.work, slow.waited);
        return Err(trace.failure(slow.snapshot, "A frame that is already late does not wait.", saw).into());
    }
    // One frame may be short while the limiter recovers. More would be a burst.
    frames[4..].iter().try_for_each(|frame| lasts_a_frame(&trace, frame))
}

fn lasts_a_frame(trace: &Arc<Trace>, frame: &TimedFrame) -> Verdict {
    if (16.0 - WHOLE_MS..=17.0 + WHOLE_MS).contains(&frame.lasted) {
        return Ok(());
    }
    let TimedFrame { work, waited, lasted, .. } = frame;
    let saw =
        format!("After {work} ms of work it waited {waited:.1} ms, so the frame lasted {lasted:.1} ms.");
    Err(trace.failure(frame.snapshot, "A quick frame lasts 16 to 17 ms in all.", saw).into())
}

pub fn delta_time(runner: &mut Runner) -> Verdict {
    let works = [19.0, 30.0, 23.0, 3.0, 3.0, 26.0, 8.0];
    let (trace, frames) = run(runner, "Ran frames with 3 to 30 ms of work in each.", &works)?;
    for frame in frames {
        // A faulty limiter can make a frame longer than the cap. With or without the cap, dt is then true.
        let accepted = [frame.lasted, frame.lasted.min(LAB_MAX_DT * 1e3)];
        if !accepted.iter().any(|ms| (frame.dt - ms).abs() <= WHOLE_MS) {
            let expected = format!("dt is {:.4}, because {:.1} ms passed.", accepted[1] / 1e3, frame.lasted);
            return Err(trace
                .failure(frame.snapshot, expected, format!("dt was {:.4}.", frame.dt / 1e3))
                .into());
        }
    }
    Ok(())
}

pub fn dt_cap(runner: &mut Runner) -> Verdict {
    let story = "Stalled the game for 40 ms, 100 ms and 5 s, then ran quick frames.";
    let (trace, frames) = run(runner, story, &[40.0, 100.0, 5000.0, 2.0, 2.0])?;
    if let Some(stalled) = frames[..3].iter().find(|frame| !CAPPED_DT_MS.contains(&frame.dt)) {
        let saw = format!("After {} ms, dt was {:.4}.", stalled.work, stalled.dt / 1e3);
        return Err(trace.failure(stalled.snapshot, "dt after a stall is 0.033.", saw).into());
    }
    match &frames[4] {
        quick if quick.dt <= quick.lasted + WHOLE_MS => Ok(()),
        quick => {
            let saw = format!("After a frame of {:.1} ms, dt was {:.4}.", quick.lasted, quick.dt / 1e3);
            Err(trace.failure(quick.snapshot, "The cap applies to long frames only.", saw).into())
        }
    }
}
