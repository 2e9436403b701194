//! What the latest frames cost.

use std::collections::VecDeque;
use std::time::Duration;

/// How many frames are remembered.
const HISTORY: usize = 600;

#[derive(Clone, Copy, Debug, Default)]
pub struct FrameTimes {
    /// The time since the previous frame started.
    pub raw: Duration,
    /// The seconds that the game was told had passed.
    pub dt: f32,
    pub wait: Duration,
    pub update: Duration,
    pub draw: Duration,
    pub swap: Duration,
    /// The main thread's CPU time in this frame.
    pub cpu: Duration,
}

#[derive(Debug, Default)]
pub struct FrameStats {
    /// The newest is first.
    frames: VecDeque<FrameTimes>,
}

impl FrameStats {
    pub fn push(&mut self, frame: FrameTimes) {
        self.frames.truncate(HISTORY - 1);
        self.frames.push_front(frame);
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &FrameTimes> {
        self.frames.iter()
    }

    /// Frames a second, over the last second.
    pub fn rate(&self) -> f32 {
        self.per_second(|_| 1.0)
    }

    /// The share of one core that the main thread used, over the last second.
    pub fn cpu_share(&self) -> f32 {
        self.per_second(|frame| frame.cpu.as_secs_f32())
    }

    /// The rate of the slowest hundredth of the frames, over the last five seconds.
    pub fn one_percent_low(&self) -> f32 {
        let mut times: Vec<Duration> = self.last(5.0).map(|frame| frame.raw).collect();
        times.sort_unstable_by(|a, b| b.cmp(a));
        times.truncate(times.len().div_ceil(100));
        ratio(times.len() as f32, times.iter().sum())
    }

    fn per_second(&self, amount: impl Fn(&FrameTimes) -> f32) -> f32 {
        ratio(self.last(1.0).map(amount).sum(), self.last(1.0).map(|frame| frame.raw).sum())
    }

    fn last(&self, mut seconds: f32) -> impl Iterator<Item = &FrameTimes> {
        self.frames.iter().take_while(move |frame| {
            let wanted = seconds > 0.0;
            seconds -= frame.raw.as_secs_f32();
            wanted
        })
    }
}

fn ratio(amount: f32, time: Duration) -> f32 {
    if time.is_zero() { 0.0 } else { amount / time.as_secs_f32() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_frame_shows_in_the_low_after_it_has_left_the_rate() {
        let mut stats = FrameStats::default();
        for ms in [100].into_iter().chain([20; 99]) {
            let (raw, cpu) = (Duration::from_millis(ms), Duration::from_millis(5));
            stats.push(FrameTimes { raw, cpu, ..FrameTimes::default() });
        }
        assert!((stats.rate() - 50.0).abs() < 0.01);
        assert!((stats.one_percent_low() - 10.0).abs() < 0.01);
        assert!((stats.cpu_share() - 0.25).abs() < 0.001);
    }
}
