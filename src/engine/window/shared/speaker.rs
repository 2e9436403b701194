//! Plays a frame's sounds, and keeps its music going.

use super::assets::{Assets, Loaded};
use super::{decode, quietly};
use crate::lab::Audio;
use raylib::prelude::{Music, RaylibAudio, Sound};
use std::path::Path;
use std::sync::LazyLock;

/// In the order of `lab::Sound::ALL`.
const BUILT_IN: [&[u8]; 3] = [
    include_bytes!("sounds/paddle.wav"),
    include_bytes!("sounds/wall.wav"),
    include_bytes!("sounds/score.wav"),
];
/// A sound is held in memory at the sound card's quality, which takes this many bytes a second.
const BYTES_A_SECOND: usize = 48_000 * 2 * size_of::<f32>();
const LONGEST_SOUND_SECONDS: f32 = 60.0;
/// How many samples of music are made ready at a time. Two lots last through a frame of 0.1 s.
const MUSIC_BUFFER: i32 = 4096;

/// Without a sound card, the game plays silently.
static DEVICE: LazyLock<Option<RaylibAudio>> = LazyLock::new(|| quietly(RaylibAudio::init_audio_device).ok());

struct Tune {
    stream: Option<Music<'static>>,
    /// raylib reads from these bytes while it plays, so they are dropped after the stream.
    _wav: Vec<u8>,
}

/// Without a sound card, each sound and stream is `None`.
pub struct Speaker {
    built_in: [Option<Sound<'static>>; 3],
    sounds: Assets<Option<Sound<'static>>>,
    tunes: Assets<Tune>,
    playing: Option<String>,
}

impl Speaker {
    pub fn new(assets: &Path) -> Self {
        let built_in = BUILT_IN.map(to_sound_card);
        Self { built_in, sounds: Assets::new(assets), tunes: Assets::new(assets), playing: None }
    }

    /// Call this in every frame. `volume` is from 0 to 1.
    pub fn play(&mut self, audio: &Audio, volume: f32) {
        if let Some(device) = DEVICE.as_ref() {
            device.set_master_volume(volume);
        }
        let semitones = if audio.semitones.is_nan() { 0.0 } else { audio.semitones.clamp(-24.0, 24.0) };
        let pitch = 2.0_f32.powf(semitones / 12.0);
        for sound in audio.sounds.iter().filter_map(|&sound| self.built_in[sound as usize].as_ref()) {
            sound.set_pitch(pitch);
            sound.play();
        }
        for name in &audio.files {
            if let Some(Some(sound)) = self.sounds.load(name, load_sound) {
                sound.set_pitch(pitch);
                sound.play();
            }
        }
        if self.playing != audio.music {
            self.with_music(Music::pause_stream);
            self.playing.clone_from(&audio.music);
            self.with_music(Music::play_stream);
        }
        self.with_music(Music::update_stream);
    }

    fn with_music(&mut self, action: fn(&Music<'static>)) {
        let tune = self.playing.as_ref().and_then(|name| self.tunes.load(name, load_tune));
        if let Some(Tune { stream: Some(stream), .. }) = tune {
            action(stream);
        }
    }
}

fn load_sound(file: Vec<u8>) -> Loaded<Option<Sound<'static>>> {
    let wav = decode::audio(file)?;
    if wav.seconds > LONGEST_SOUND_SECONDS {
        return Err(format!("it lasts more than {LONGEST_SOUND_SECONDS} s, so it can only be music"));
    }
    Ok((to_sound_card(&wav.bytes), (wav.seconds * BYTES_A_SECOND as f32) as usize))
}

fn to_sound_card(wav: &[u8]) -> Option<Sound<'static>> {
    let device = DEVICE.as_ref()?;
    device.new_sound_from_wave(&device.new_wave_from_memory(".wav", wav).ok()?).ok()
}

fn load_tune(file: Vec<u8>) -> Loaded<Tune> {
    let wav = decode::audio(file)?.bytes;
    let stream = DEVICE.as_ref().and_then(|device| {
        device.set_audio_stream_buffer_size_default(MUSIC_BUFFER);
        device.new_music_from_memory(".wav", &wav).ok()
    });
    let memory = wav.len();
    Ok((Tune { stream, _wav: wav }, memory))
}
