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
const LONGEST_SOUND_SECONDS: usize = 60;
/// How many samples of music are made ready at a time. Two lots last through a frame of 0.1 s.
const MUSIC_BUFFER: i32 = 4096;
const NOT_AUDIO: &str = "it is damaged, or not a WAV or OGG file";

/// Without a sound card, the game plays silently.
static DEVICE: LazyLock<Option<RaylibAudio>> = LazyLock::new(|| quietly(RaylibAudio::init_audio_device).ok());

struct Tune {
    stream: Music<'static>,
    /// raylib reads from these bytes while it plays, so they are dropped after the stream.
    wav: Vec<u8>,
}

pub struct Speaker {
    built_in: Vec<Sound<'static>>,
    sounds: Assets<Sound<'static>>,
    tunes: Assets<Tune>,
    playing: Option<String>,
}

impl Speaker {
    pub fn new(assets: &Path) -> Self {
        let load = |wav: &[u8]| Some(sound(DEVICE.as_ref()?, wav.to_vec()).ok()?.0);
        let built_in = BUILT_IN.into_iter().filter_map(load).collect();
        Self { built_in, sounds: Assets::new(assets), tunes: Assets::new(assets), playing: None }
    }

    /// Call this in every frame. `volume` is from 0 to 1.
    pub fn play(&mut self, audio: &Audio, volume: f32) {
        let Some(device) = DEVICE.as_ref() else { return };
        device.set_master_volume(volume);
        for sound in audio.sounds.iter().filter_map(|&sound| self.built_in.get(sound as usize)) {
            sound.play();
        }
        for name in &audio.files {
            if let Some(sound) = self.sounds.load(name, |file| sound(device, file)) {
                sound.play();
            }
        }
        self.keep_music_going(device, &audio.music);
    }

    fn keep_music_going(&mut self, device: &'static RaylibAudio, wanted: &Option<String>) {
        if self.playing != *wanted {
            if let Some(old) = self.playing.as_ref().and_then(|name| self.tunes.get(name)) {
                old.stream.pause_stream();
            }
            if let Some(new) =
                wanted.as_ref().and_then(|name| self.tunes.load(name, |file| tune(device, file)))
            {
                new.stream.play_stream();
            }
            self.playing.clone_from(wanted);
        }
        if let Some(tune) = self.playing.as_ref().and_then(|name| self.tunes.get(name)) {
            tune.stream.update_stream();
        }
    }
}

fn sound(device: &'static RaylibAudio, file: Vec<u8>) -> Loaded<Sound<'static>> {
    // As a tune it is not unpacked, so its length is known before it takes any memory.
    let (tune, _) = tune(device, file)?;
    let seconds = tune.stream.get_time_length();
    if seconds > LONGEST_SOUND_SECONDS as f32 {
        return Err(format!("it lasts more than {LONGEST_SOUND_SECONDS} s, so it can only be music"));
    }
    let wave = device.new_wave_from_memory(".wav", &tune.wav).map_err(|_| NOT_AUDIO)?;
    let sound = device.new_sound_from_wave(&wave).map_err(|_| NOT_AUDIO)?;
    Ok((sound, (seconds * BYTES_A_SECOND as f32) as usize))
}

fn tune(device: &'static RaylibAudio, file: Vec<u8>) -> Loaded<Tune> {
    let wav = decode::audio(file)?;
    device.set_audio_stream_buffer_size_default(MUSIC_BUFFER);
    let stream = device.new_music_from_memory(".wav", &wav).map_err(|_| NOT_AUDIO)?;
    if !stream.is_music_valid() {
        return Err(NOT_AUDIO.to_owned());
    }
    let memory = wav.len();
    Ok((Tune { stream, wav }, memory))
}
