//! The messages between `pong` and the process that runs a student's game.
//!
//! Each is a length and then its fields, little-endian. This file is also built into that process,
//! so it uses only `std`, `glam` and `lab`. Nothing that the child sends is trusted.

use crate::lab::{Canvas, Color, Key, Keys, Rect, Role, Setup, Shape, Sound, Vec2};
use std::io::{self, Read};
use std::time::Duration;

/// The most that one message may hold: about 45,000 boxes.
pub const MAX_BYTES: usize = 1 << 20;

/// One call on the game. Each gets one [`Reply`].
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    New(Setup),
    /// Lets `work` pass, as if the last frame had taken that long, then calls `delta_time`.
    DeltaTime {
        work: Duration,
        budget: Duration,
    },
    ProcessInput(Keys),
    Update(f32),
    Draw,
    /// The game was paused since the last request, and its clock should not count that time.
    Resume,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// The call returned. The child also sends this once on starting.
    Done,
    Timed(Timing),
    Picture {
        canvas: Canvas,
        running: bool,
    },
    /// The game cannot go on. `place` is a file and line, or empty.
    Broke {
        what: String,
        place: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub dt: f32,
    /// The clock when `delta_time` was called, and when it returned.
    pub called: Duration,
    pub returned: Duration,
}

impl Request {
    pub fn method(&self) -> &'static str {
        match self {
            Request::New(_) => "new",
            Request::Resume | Request::DeltaTime { .. } => "delta_time",
            Request::ProcessInput(_) => "process_input",
            Request::Update(_) => "update",
            Request::Draw => "draw",
        }
    }
}

pub fn encode(message: &impl Wire) -> Vec<u8> {
    let mut bytes = vec![0; 4];
    message.put(&mut bytes);
    let length = (bytes.len() - 4) as u32;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    bytes
}

pub fn receive<T: Wire>(source: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    source.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length];
    source.read_exact(&mut bytes)?;
    let mut rest = &bytes[..];
    T::take(&mut rest).filter(|_| rest.is_empty()).ok_or(io::ErrorKind::InvalidData.into())
}

pub trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn take(input: &mut &[u8]) -> Option<Self>;
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }
            fn take(input: &mut &[u8]) -> Option<Self> {
                let bytes;
                (bytes, *input) = input.split_first_chunk()?;
                Some(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}

/// A struct is its fields in order.
macro_rules! structs {
    ($($type:ident { $($field:ident),* })*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }
            fn take(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Wire::take(input)?),* })
            }
        }
    )*};
}

/// An enum is a tag and then that variant's fields.
macro_rules! enums {
    ($($type:ident { $($tag:literal $variant:ident $(($only:ident))? $({ $($field:ident),* })?),* })*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($only))? $({ $($field),* })? => {
                        out.push($tag);
                        $($only.put(out);)?
                        $($($field.put(out);)*)?
                    }
                )*}
            }
            fn take(input: &mut &[u8]) -> Option<Self> {
                match u8::take(input)? {
                    $($tag => {
                        $(let $only = Wire::take(input)?;)?
                        Some(Self::$variant $(($only))? $({ $($field: Wire::take(input)?),* })?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

numbers!(u8, u32, u64, f32);

structs! {
    Vec2 { x, y }
    Rect { pos, size }
    Color { r, g, b, a }
    Canvas { background, shapes, sounds }
    Setup { court, wall_thickness, paddle, paddle_speed, ball, ball_velocity }
    Timing { dt, called, returned }
}

enums! {
    Role { 0 Wall, 1 Paddle, 2 Ball, 3 Decoration }
    Sound { 0 Paddle, 1 Wall, 2 Score }
    Shape { 0 Box { role, rect, color }, 1 Text { text, pos, size, color } }
    Request { 0 New(setup), 1 DeltaTime { work, budget }, 2 ProcessInput(keys), 3 Update(dt), 4 Draw, 5 Resume }
    Reply { 0 Done, 1 Timed(timing), 2 Picture { canvas, running }, 3 Broke { what, place } }
}

impl Wire for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }
    fn take(input: &mut &[u8]) -> Option<Self> {
        u8::take(input).map(|byte| byte != 0)
    }
}

impl Wire for Duration {
    fn put(&self, out: &mut Vec<u8>) {
        (self.as_nanos() as u64).put(out);
    }
    fn take(input: &mut &[u8]) -> Option<Self> {
        u64::take(input).map(Duration::from_nanos)
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u32).put(out);
        self.iter().for_each(|item| item.put(out));
    }
    fn take(input: &mut &[u8]) -> Option<Self> {
        (0..u32::take(input)?).map(|_| T::take(input)).collect()
    }
}

impl Wire for String {
    fn put(&self, out: &mut Vec<u8>) {
        self.as_bytes().to_vec().put(out);
    }
    fn take(input: &mut &[u8]) -> Option<Self> {
        String::from_utf8(Vec::take(input)?).ok()
    }
}

/// A byte for each key that is down: twice its number, and one more if it is newly pressed.
impl Wire for Keys {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().map(|key| key as u8 * 2 + u8::from(self.was_pressed(key))).collect::<Vec<u8>>().put(out);
    }
    fn take(input: &mut &[u8]) -> Option<Self> {
        Vec::<u8>::take(input)?.into_iter().try_fold(Keys::NONE, |keys, byte| {
            let key = *Key::ALL.get(usize::from(byte / 2))?;
            Some(if byte % 2 == 1 { keys.pressing(key) } else { keys.holding(key) })
        })
    }
}
