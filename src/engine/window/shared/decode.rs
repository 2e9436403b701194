//! Unpacking OGG files. raylib could, but in C and without limits, and these may be a stranger's.

use super::assets::MIB;
use raylib::ffi;
use std::io::Cursor;

/// About 12 minutes at the quality of a CD.
const LONGEST_AUDIO: usize = 128 * MIB;

pub struct Wav {
    pub bytes: Vec<u8>,
    pub seconds: f32,
}

/// A WAV or OGG file, as a WAV file that raylib can read.
pub fn audio(mut bytes: Vec<u8>) -> Result<Wav, String> {
    if bytes.starts_with(b"OggS") {
        // The decoder panics on some damaged files.
        let decoded = super::quietly(|| std::panic::catch_unwind(|| ogg(&bytes)));
        bytes = decoded.unwrap_or_else(|_| Err("it is damaged".to_owned()))?;
    }
    // raylib-rs offers this only with a sound card, but a damaged file should be named without one too.
    // SAFETY: the pointer and the length are those of `bytes`, and the wave is freed once and not used again.
    let seconds = unsafe {
        let wave = ffi::LoadWaveFromMemory(c".wav".as_ptr(), bytes.as_ptr(), bytes.len() as i32);
        let seconds = ffi::IsWaveValid(wave).then(|| wave.frameCount as f32 / wave.sampleRate as f32);
        ffi::UnloadWave(wave);
        seconds
    };
    Ok(Wav { bytes, seconds: seconds.ok_or("it is damaged, or not a WAV or OGG file")? })
}

fn ogg(file: &[u8]) -> Result<Vec<u8>, String> {
    let damaged = |error| format!("it is damaged, or not Ogg Vorbis ({error})");
    let mut reader = lewton::inside_ogg::OggStreamReader::new(Cursor::new(file)).map_err(damaged)?;
    let format = hound::WavSpec {
        channels: reader.ident_hdr.audio_channels.into(),
        sample_rate: reader.ident_hdr.audio_sample_rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut wav, format).map_err(|error| error.to_string())?;
    while let Some(samples) = reader.read_dec_packet_itl().map_err(damaged)? {
        if writer.len() as usize * size_of::<i16>() > LONGEST_AUDIO {
            return Err(format!("it unpacks to more than the limit of {} MiB", LONGEST_AUDIO / MIB));
        }
        samples
            .into_iter()
            .try_for_each(|sample| writer.write_sample(sample))
            .map_err(|error| error.to_string())?;
    }
    writer.finalize().map_err(|error| error.to_string())?;
    Ok(wav.into_inner())
}
