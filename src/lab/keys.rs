//! The keyboard and the mouse during one frame, as a small value that can be recorded and played back.

use glam::Vec2;

/// Declares `Key` together with the list of all keys, so that the two cannot drift apart.
macro_rules! keys {
    ($($name:ident)*) => {
        /// A key, named by its place on a US keyboard. Gamepads and mouse buttons arrive as keys too.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Key { $($name),* }

        impl Key {
            pub const ALL: &[Key] = &[$(Key::$name),*];

            pub fn name(self) -> &'static str {
                [$(stringify!($name)),*][self as usize]
            }
        }
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Num0 Num1 Num2 Num3 Num4 Num5 Num6 Num7 Num8 Num9
    Up Down Left Right Escape Space Enter Tab Backspace Shift Home End Minus Equal
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Control Alt RightShift RightControl RightAlt Insert Delete PageUp PageDown
    Comma Period Slash Semicolon Apostrophe LeftBracket RightBracket Backslash Grave
    MouseLeft MouseRight
}

impl Key {
    /// The key with this name, in any letter case.
    pub fn named(name: &str) -> Option<Key> {
        Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name))
    }

    fn bit(self) -> u128 {
        1 << self as u32
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keys {
    down: u128,
    pressed: u128,
    /// The bits of its x and y. Unlike an `f32`, they can be hashed.
    mouse: [u32; 2],
}

/// The keys that are in either, and the mouse of the first.
impl std::ops::BitOr for Keys {
    type Output = Keys;

    fn bitor(self, other: Keys) -> Keys {
        Keys { down: self.down | other.down, pressed: self.pressed | other.pressed, ..self }
    }
}

impl Keys {
    pub const NONE: Keys = Keys { down: 0, pressed: 0, mouse: [0; 2] };

    /// Whether the key is held. A tap between two frames counts as held for one frame.
    pub fn is_down(&self, key: Key) -> bool {
        self.down & key.bit() != 0
    }

    /// Whether the key went down in this frame. Use it for switches, such as restart.
    pub fn was_pressed(&self, key: Key) -> bool {
        self.pressed & key.bit() != 0
    }

    /// Where the mouse is, in the court's pixels. It can be outside the court.
    pub fn mouse(&self) -> Vec2 {
        Vec2::from_array(self.mouse.map(f32::from_bits))
    }

    /// These keys, with the mouse at `point`.
    pub fn pointing_at(self, point: Vec2) -> Self {
        Self { mouse: point.to_array().map(f32::to_bits), ..self }
    }

    /// These keys, and `key` held from an earlier frame.
    pub fn holding(mut self, key: Key) -> Self {
        self.down |= key.bit();
        self
    }

    /// These keys, and `key` newly pressed.
    pub fn pressing(mut self, key: Key) -> Self {
        self.pressed |= key.bit();
        self.holding(key)
    }

    /// Every key that is down.
    pub fn iter(self) -> impl Iterator<Item = Key> {
        Key::ALL.iter().copied().filter(move |&key| self.is_down(key))
    }
}
