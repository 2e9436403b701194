//! What is printed on the user's keys. A [`Key`] is a place, and on an AZERTY keyboard the place of W says Z.

use crate::lab::Key;

/// For each key, the letter or sign on it, if it has one and that is known.
#[derive(Clone, Copy, Debug)]
pub struct KeyLabels(pub [Option<char>; Key::ALL.len()]);

impl Default for KeyLabels {
    fn default() -> Self {
        Self([None; _])
    }
}

impl KeyLabels {
    pub fn of(&self, key: Key) -> String {
        match self.0[key as usize] {
            // The top row has its digits on every keyboard, if only with Shift.
            _ if key.name().starts_with("Num") => key.name().replace("Num", ""),
            Some(letter) if letter.is_alphabetic() && letter != 'ß' => letter.to_uppercase().collect(),
            // A lone comma would get lost among the words.
            Some(sign) => format!("[{sign}]"),
            None => key.name().to_owned(),
        }
    }

    /// `text`, with the user's label for each key that is named in braces, as in "{M}: mute".
    pub fn spell(&self, text: &str) -> String {
        let mut parts = text.split('{');
        let mut spelt = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once('}').and_then(|(name, rest)| Some((Key::named(name)?, rest))) {
                Some((key, rest)) => spelt += &(self.of(key) + rest),
                None => spelt += &format!("{{{part}"),
            }
        }
        spelt
    }
}
