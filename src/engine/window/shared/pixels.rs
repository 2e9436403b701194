//! Unpacking PNG files. raylib could, but in C and without limits, and these may be a stranger's.

use super::format;
use std::collections::VecDeque;
use std::io::Cursor;

const LONGEST_SIDE: u32 = 4096;

pub struct Pixels {
    pub width: i32,
    pub height: i32,
    /// Red, green, blue and opacity, row by row.
    pub bytes: Vec<u8>,
}

pub fn decode(file: &[u8]) -> Result<Pixels, String> {
    let damaged = |error| format::complaint(format::of(file), &["PNG"], "PNG", error);
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = reader.info().size();
    if width.max(height) > LONGEST_SIDE {
        return Err(format!("it is {width} x {height} pixels, and the limit is {LONGEST_SIDE} each way"));
    }
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    if reader.next_frame(&mut bytes).map_err(damaged)?.color_type == png::ColorType::GrayscaleAlpha {
        bytes = bytes.chunks(2).flat_map(|gray| [gray[0], gray[0], gray[0], gray[1]]).collect();
    }
    Ok(Pixels { width: width as i32, height: height as i32, bytes })
}

impl Pixels {
    /// Gives each invisible pixel the colour of the nearest visible one, and leaves it invisible. This is known as
    /// alpha bleeding. Smooth scaling mixes neighbours, so invisible black pixels would give a sprite a dark rim.
    pub fn bleed(&mut self) {
        let (width, height) = (self.width as usize, self.height as usize);
        let (pixels, _) = self.bytes.as_chunks_mut::<4>();
        let neighbours = |index: usize| {
            let (x, y) = (index % width, index / width);
            let left = (x > 0).then(|| index - 1);
            let right = (x + 1 < width).then(|| index + 1);
            let above = (y > 0).then(|| index - width);
            let below = (y + 1 < height).then(|| index + width);
            [left, right, above, below].into_iter().flatten()
        };
        let mut has_color: Vec<bool> = pixels.iter().map(|[.., opacity]| *opacity > 0).collect();
        let invisible = (0..pixels.len()).filter(|&index| !has_color[index]);
        let mut rim: VecDeque<usize> =
            invisible.flat_map(neighbours).filter(|&next| has_color[next]).collect();
        while let Some(index) = rim.pop_front() {
            let [red, green, blue, _] = pixels[index];
            for next in neighbours(index) {
                if !has_color[next] {
                    pixels[next] = [red, green, blue, 0];
                    has_color[next] = true;
                    rim.push_back(next);
                }
            }
        }
    }
}
