//! A game's images for its clips. They are unpacked and packed again, so a page holds none of a stranger's bytes.

use crate::checklist::Film;
use crate::engine::window::pixels::{self, Pixels};
use crate::lab::Shape;
use crate::student::submission::Data;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use std::collections::BTreeSet;

/// Longer text in a picture is cut off.
pub const LONGEST_NAME: usize = 200;
const MOST_IMAGES: usize = 64;
/// No clip is shown wider than this many pixels.
const LONGEST_SIDE: i32 = 640;

pub struct Images(Vec<(String, Pixels)>);

impl Images {
    pub fn in_films<'a>(films: impl Iterator<Item = &'a Film>, data: &Data) -> Self {
        let shapes = films.flat_map(|film| &film.snapshots).flat_map(|snapshot| &snapshot.picture.shapes);
        let names: BTreeSet<&String> = shapes
            .filter_map(|shape| if let Shape::Image { name, .. } = shape { Some(name) } else { None })
            .collect();
        let read = |name: &String| {
            Some((name.clone(), shrunk(&pixels::decode(&data.asset(name)?).ok()?, LONGEST_SIDE)))
        };
        Self(names.into_iter().filter_map(read).take(MOST_IMAGES).collect())
    }

    /// Each name with its image as a `data:` address, made small enough for all to fit.
    pub fn within(&self, bytes: usize) -> Value {
        let mut side = LONGEST_SIDE;
        loop {
            // A packed pixel is seldom less than a byte, so a size that is hopeless is not tried.
            let pixels: i32 =
                self.0.iter().map(|(_, image)| image.width.min(side) * image.height.min(side)).sum();
            if pixels as usize <= 2 * bytes || side == 1 {
                let all: Value = self
                    .0
                    .iter()
                    .map(|(name, image)| (name.clone(), address(&shrunk(image, side))))
                    .collect();
                if all.to_string().len() <= bytes || side == 1 {
                    return all;
                }
            }
            side /= 2;
        }
    }
}

/// Each new pixel is the mean of a square of old ones, weighted by how opaque they are.
fn shrunk(image: &Pixels, longest_side: i32) -> Pixels {
    let (old_width, old_height) = (image.width as usize, image.height as usize);
    let step = old_width.max(old_height).div_ceil(longest_side as usize).max(1);
    let mut bytes = Vec::new();
    for top in (0..old_height).step_by(step) {
        for left in (0..old_width).step_by(step) {
            let (mut sums, mut opacity, mut count) = ([0_u64; 3], 0, 0);
            for y in top..(top + step).min(old_height) {
                let row = &image.bytes
                    [4 * (y * old_width + left)..4 * (y * old_width + (left + step).min(old_width))];
                for pixel in row.chunks(4) {
                    (0..3)
                        .for_each(|channel| sums[channel] += u64::from(pixel[channel]) * u64::from(pixel[3]));
                    (opacity, count) = (opacity + u64::from(pixel[3]), count + 1);
                }
            }
            bytes.extend(sums.map(|sum| (sum / opacity.max(1)) as u8));
            bytes.push((opacity / count) as u8);
        }
    }
    Pixels { width: old_width.div_ceil(step) as i32, height: old_height.div_ceil(step) as i32, bytes }
}

fn address(image: &Pixels) -> Option<String> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width as u32, image.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().ok()?.write_image_data(&image.bytes).ok()?;
    Some(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(file)))
}
