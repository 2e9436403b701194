//! The real frame loop, on a simulated window and clock.

use glam::Vec2;
use pong_lab::engine::frame_loop::FrameLoop;
use pong_lab::engine::settings::Settings;
use pong_lab::engine::window::{AssetFolder, Polled, Window};
use pong_lab::engine::{KeyLabels, Next, Screen};
use pong_lab::lab::{Audio, Canvas, Clock, Key, Keys, Random, Shape, Sound};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

/// What stands around the window: a keyboard, a monitor and a speaker.
#[derive(Default)]
pub struct Devices {
    /// The keys for each coming frame. When they run out, the close button is pressed.
    pub keys: VecDeque<Keys>,
    pub labels: KeyLabels,
    /// The monitor's rate, or 0 if the driver ignores VSync.
    pub hz: f64,
    /// How long painting takes, and the share by which that varies.
    pub work: Duration,
    pub unevenness: f32,
    pub picture: Canvas,
    pub overlay: Canvas,
    pub sounds: Vec<Sound>,
    /// When each frame was shown, in seconds.
    pub swaps: Vec<f64>,
}

struct SimulatedWindow {
    devices: Rc<RefCell<Devices>>,
    clock: Clock,
    random: Random,
    vsync: bool,
}

impl Window for SimulatedWindow {
    fn use_assets(&mut self, _folder: &AssetFolder) {}

    fn poll(&mut self, _size: Vec2) -> Polled {
        let keys = self.devices.borrow_mut().keys.pop_front();
        let close_button = keys.is_none();
        Polled {
            keyboard: keys.unwrap_or_default(),
            gamepads: Keys::NONE,
            labels: self.devices.borrow().labels,
            focused: true,
            close_button,
        }
    }

    fn paint(&mut self, (picture, _): (&Canvas, Vec2), (overlay, _): (&Canvas, Vec2)) {
        let mut devices = self.devices.borrow_mut();
        (devices.picture, devices.overlay) = (picture.clone(), overlay.clone());
        self.clock.sleep(devices.work.mul_f32(1.0 + devices.unevenness * self.random.between(-1.0, 1.0)));
    }

    fn swap(&mut self) {
        let mut devices = self.devices.borrow_mut();
        if self.vsync && devices.hz > 0.0 {
            let next_refresh = (self.clock.now().as_secs_f64() * devices.hz).ceil() / devices.hz;
            self.clock.sleep_until(Duration::from_secs_f64(next_refresh));
        }
        // An uneven machine also wakes the program a little late.
        self.clock.sleep(Duration::from_millis(1).mul_f32(self.random.between(0.0, devices.unevenness)));
        devices.swaps.push(self.clock.now().as_secs_f64());
    }

    fn play(&mut self, audio: &Audio, _volume: f32) {
        self.devices.borrow_mut().sounds.extend(&audio.sounds);
    }

    fn claimed_hz(&self) -> u32 {
        0
    }

    fn set_vsync(&mut self, on: bool) {
        self.vsync = on;
    }

    fn set_fullscreen(&mut self, _on: bool) {}
}

pub struct Simulator<S> {
    pub screen: S,
    pub frame_loop: FrameLoop,
    pub devices: Rc<RefCell<Devices>>,
    pub held: Keys,
    /// Whether the screen has asked to close.
    pub closed: bool,
}

impl<S: Screen> Simulator<S> {
    /// Without VSync, and with 1 ms of work in each frame.
    pub fn new(screen: S, fps: u32) -> Self {
        Self::with_vsync(screen, fps, false)
    }

    pub fn with_vsync(screen: S, fps: u32, vsync: bool) -> Self {
        let mut settings = Settings::default();
        (settings.vsync, settings.fps) = (vsync, fps);
        let clock = Clock::simulated(Duration::ZERO);
        let devices = Rc::new(RefCell::new(Devices { work: Duration::from_millis(1), ..Devices::default() }));
        let window =
            SimulatedWindow { devices: devices.clone(), clock: clock.clone(), random: Random::new(1), vsync };
        let frame_loop = FrameLoop::new(Box::new(window), clock, settings);
        Self { screen, frame_loop, devices, held: Keys::NONE, closed: false }
    }

    pub fn frame(&mut self, keyboard: Keys) {
        self.devices.borrow_mut().keys.push_back(keyboard);
        match self.frame_loop.frame(&mut self.screen).unwrap() {
            Next::Stay => {}
            Next::Close => self.closed = true,
            Next::Open(_) => panic!("only `run_to_the_end` goes on to another screen"),
        }
    }

    /// Runs the whole loop on these keys, and then presses the close button.
    pub fn run_to_the_end(&mut self, keys: impl IntoIterator<Item = Keys>) -> &mut Self {
        self.devices.borrow_mut().keys.extend(keys);
        self.frame_loop.run(&mut self.screen).unwrap();
        self
    }

    pub fn tap(&mut self, keys: &[Key]) -> &mut Self {
        keys.iter().for_each(|&key| self.frame(self.held.pressing(key)));
        self
    }

    pub fn run(&mut self, seconds: f32) -> &mut Self {
        let clock = self.frame_loop.controls.clock.clone();
        let end = clock.now() + Duration::from_secs_f32(seconds);
        while clock.now() < end {
            self.frame(self.held);
        }
        self
    }

    pub fn picture(&self) -> Canvas {
        self.devices.borrow().picture.clone()
    }

    /// Runs frames until something that happens in real time, such as a save, shows on screen.
    #[track_caller]
    pub fn await_text(&mut self, phrase: &str) {
        crate::common::eventually(&format!("the screen says `{phrase}`"), || {
            self.frame(self.held);
            self.text().contains(phrase).then_some(())
        });
    }

    /// All the text on screen, with runs of spaces made single.
    pub fn text(&self) -> String {
        let devices = self.devices.borrow();
        let texts =
            devices.picture.shapes.iter().chain(&devices.overlay.shapes).filter_map(|shape| match shape {
                Shape::Text { text, .. } => Some(text.split_whitespace().collect::<Vec<_>>().join(" ")),
                _ => None,
            });
        texts.collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn shows(&mut self, phrase: &str) -> &mut Self {
        assert!(self.text().contains(phrase), "`{phrase}` is not in:\n{}", self.text());
        self
    }

    /// The number after each appearance of `label`.
    pub fn numbers_after(&self, label: &str) -> Vec<f32> {
        let number =
            |rest: &str| rest.split([' ', '\n', '%', ',']).find(|word| !word.is_empty())?.parse().ok();
        self.text().split(label).skip(1).filter_map(number).collect()
    }
}
