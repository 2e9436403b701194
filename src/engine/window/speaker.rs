//! Plays the sounds in `assets/sounds`.

use crate::lab;
use raylib::prelude::{RaylibAudio, Sound};

/// In the order of `lab::Sound::ALL`.
const WAVES: [&[u8]; 3] = [
    include_bytes!("../../../assets/sounds/paddle.wav"),
    include_bytes!("../../../assets/sounds/wall.wav"),
    include_bytes!("../../../assets/sounds/score.wav"),
];

pub struct Speaker(Vec<Sound<'static>>);

impl Speaker {
    pub fn open() -> Option<Self> {
        // The sounds borrow the device, and it is wanted until the program ends.
        let device: &'static RaylibAudio = Box::leak(Box::new(RaylibAudio::init_audio_device().ok()?));
        let load = |wave| device.new_sound_from_wave(&device.new_wave_from_memory(".wav", wave).ok()?).ok();
        WAVES.into_iter().map(load).collect::<Option<_>>().map(Self)
    }

    pub fn play(&self, sound: lab::Sound, volume: f32) {
        self.0[sound as usize].set_volume(volume);
        self.0[sound as usize].play();
    }
}
