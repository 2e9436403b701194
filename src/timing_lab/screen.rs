//! The timing lab's frame: the limiter, the keys and the graph that all its scenes share.

use super::{LESSONS, Readings, STAGE, Scene};
use crate::engine::pacing::{Limiter, Observed, Wait, graph};
use crate::engine::screen::cycle;
use crate::engine::ui::{self, BODY, SCREEN, SMALL};
use crate::engine::{Controls, Screen};
use crate::lab::{Canvas, Clock, Key, Keys, Playable, Random, Rect};
use glam::Vec2;
use std::time::Duration;

const CAPS: [(Key, u32); 7] = [
    (Key::Num1, 15),
    (Key::Num2, 30),
    (Key::Num3, 60),
    (Key::Num4, 120),
    (Key::Num5, 5),
    (Key::Num6, 144),
    (Key::Num7, 240),
];
const STALL: Duration = Duration::from_secs(1);
/// The most extra work in an uneven frame, in seconds.
const UNEVEN_WORK: f32 = 0.06;
const GRAPH_TOP: f32 = 498.0;

pub struct TimingLab {
    lesson: usize,
    scene: Box<dyn Scene>,
    limiter: Limiter,
    /// The game loop's clock, for spending time in `update`.
    clock: Option<Clock>,
    stall: bool,
    uneven: Option<Random>,
    paused: bool,
    /// The cap to go back to on leaving the lab, and on leaving a scene that has its own.
    cap_outside: Option<u32>,
    cap_before_scene: Option<u32>,
    /// Whether the scene's own cap is still to be applied.
    entering: bool,
    /// The graph and the limiter's drift, as of this frame.
    panel: Canvas,
    drift: String,
    closed: bool,
}

impl TimingLab {
    /// With `keep_cap`, as after `--fps`, the first scene does not choose a cap of its own.
    pub fn new(lesson: usize, keep_cap: bool) -> Self {
        Self {
            lesson,
            scene: (LESSONS[lesson].start)(),
            limiter: Limiter::default(),
            clock: None,
            stall: false,
            uneven: None,
            paused: false,
            cap_outside: None,
            cap_before_scene: None,
            entering: !keep_cap,
            panel: Canvas::default(),
            drift: String::new(),
            closed: false,
        }
    }
}

impl Screen for TimingLab {
    fn use_controls(&mut self, controls: &mut Controls) {
        let (keys, cap) = (controls.keyboard, &mut controls.settings.fps);
        let cap_outside = *self.cap_outside.get_or_insert(*cap);
        if keys.was_pressed(Key::Tab) {
            self.lesson = cycle(self.lesson, if keys.is_down(Key::Shift) { -1 } else { 1 }, LESSONS.len());
            (self.scene, self.entering) = ((LESSONS[self.lesson].start)(), true);
            *cap = self.cap_before_scene.take().unwrap_or(*cap);
        }
        if std::mem::take(&mut self.entering) {
            self.cap_before_scene = LESSONS[self.lesson].cap.map(|own| std::mem::replace(cap, own));
        }
        CAPS.iter().filter(|(key, _)| keys.was_pressed(*key)).for_each(|&(_, chosen)| *cap = chosen);
        if keys.was_pressed(Key::Escape) {
            (*cap, self.closed) = (cap_outside, true);
        }
        self.paused |= controls.lost_focus;
        // The graph is always on show here, so F3 has nothing to add.
        controls.show_graph = false;

        let (pace, rate) = (controls.pacer.pace(), controls.stats.rate());
        self.scene.observe(Readings { pace, rate });
        self.panel.clear(ui::PANEL);
        graph::draw(&mut self.panel, GRAPH_TOP, &controls.stats, &controls.pacer);
        self.drift = match controls.pacer.observed() {
            Observed::SetsPace { .. } => "idle under VSync".to_owned(),
            _ if pace.cap == 0 => "no cap".to_owned(),
            _ => format!("drift {:+.1}%", (rate / pace.cap as f32 - 1.0) * 100.0),
        };
    }
}

impl Playable for TimingLab {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        self.clock.get_or_insert_with(|| clock.clone());
        self.limiter.frame_limit(clock);
        self.scene.delta_time(clock)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.paused ^= keys.was_pressed(Key::P);
        self.stall = keys.was_pressed(Key::Space);
        if keys.was_pressed(Key::U) {
            self.uneven = self.uneven.is_none().then(|| Random::new(1));
        }
        if keys.was_pressed(Key::L) {
            self.limiter.wait = match self.limiter.wait {
                Wait::Deadline => Wait::Spin,
                Wait::Spin => Wait::Sleep,
                Wait::Sleep => Wait::Deadline,
            };
        }
        self.scene.process_input(keys);
    }

    fn update(&mut self, dt: f32) {
        if self.paused {
            return;
        }
        self.scene.update(dt);
        // Cubing makes most frames quick and a few slow, as on a machine that is struggling.
        let uneven =
            self.uneven.as_mut().map_or(0.0, |random| random.between(0.0, 1.0).powi(3) * UNEVEN_WORK);
        let extra_work = if self.stall { STALL } else { Duration::from_secs_f32(uneven) };
        self.clock.iter().for_each(|clock| clock.sleep(extra_work));
    }

    fn draw(&self, canvas: &mut Canvas) {
        let lesson = &LESSONS[self.lesson];
        canvas.clear(ui::NIGHT);
        let title = format!(
            "{}/{}  {}{}",
            self.lesson + 1,
            LESSONS.len(),
            lesson.name,
            if self.paused { "  PAUSED" } else { "" }
        );
        canvas.text(&title, Vec2::new(16.0, 10.0), BODY + 4.0, ui::INK);
        canvas.text(lesson.formula, Vec2::new(16.0, 44.0), SMALL, ui::AMBER);
        canvas.text(&format!("Try: {}", lesson.try_this), Vec2::new(16.0, 70.0), SMALL, ui::INK);
        for y in [STAGE.top() - 3.0, GRAPH_TOP - 1.0] {
            canvas.rect(Rect::xywh(0.0, y, SCREEN.x, 1.0), ui::STEEL);
        }
        self.scene.draw(canvas);
        canvas.text(lesson.keys, Vec2::new(16.0, STAGE.bottom() + 6.0), SMALL, ui::SKY);
        canvas.shapes.extend_from_slice(&self.panel.shapes);

        let limiter = match self.limiter.wait {
            Wait::Deadline => "ours, sleep to a deadline",
            Wait::Spin => "the lab's spin loop",
            Wait::Sleep => "a plain sleep",
        };
        let caps: String = CAPS.iter().zip(1..).map(|((_, cap), key)| format!("{key}: {cap}  ")).collect();
        let help = [
            format!("Cap  {caps} C: on/off  V: VSync"),
            format!("L: limiter [{limiter}; {}]", self.drift),
            format!(
                "Space: stall  U: uneven [{}]  R: reset  P: pause  Tab: next scene  Esc: leave",
                ui::on_off(self.uneven.is_some())
            ),
        ];
        ui::lines(canvas, &help, Vec2::new(16.0, GRAPH_TOP + graph::HEIGHT + 2.0), SMALL, ui::SKY);
    }

    fn is_running(&self) -> bool {
        !self.closed
    }
}
