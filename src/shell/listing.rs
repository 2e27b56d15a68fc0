//! Lists of names, narrowed by a pattern.

use super::call::{Call, Result};

/// The pieces of text between a pattern's `.*`s. In a piece, a `.` is any one character.
pub(super) struct Pattern(Vec<Vec<char>>);

impl Pattern {
    /// From the first argument. Without one, it matches every name.
    pub fn of(call: &Call) -> Result<Self> {
        let Some(value) = call.arguments().first() else { return Ok(Self(vec![Vec::new(); 2])) };
        let pieces: Vec<Vec<char>> =
            value.text()?.split(".*").map(|piece| piece.chars().collect()).collect();
        if let Some(special) = pieces.iter().flatten().find(|c| "\\[](){}|?+*^$".contains(**c)) {
            let message = format!("the simulator does not support `{special}` in a pattern");
            return Err(value.fault(message, "use plain text and `.*`, as in 'user.*'").into());
        }
        Ok(Self(pieces))
    }

    /// Lets it match any part of a name.
    pub fn anywhere(self) -> Self {
        Self([vec![Vec::new()], self.0, vec![Vec::new()]].concat())
    }

    pub fn matches(&self, name: &str) -> bool {
        let name: Vec<char> = name.chars().collect();
        let fits = |at: usize, piece: &[char]| {
            let text = name.get(at..at + piece.len());
            text.is_some_and(|text| text.iter().zip(piece).all(|(c, p)| c == p || *p == '.'))
        };
        let [first, middle @ .., last] = &self.0[..] else {
            return self.0[0].len() == name.len() && fits(0, &self.0[0]);
        };
        let after_middle = middle.iter().try_fold(first.len(), |from, piece| {
            Some((from..=name.len()).find(|&at| fits(at, piece))? + piece.len())
        });
        fits(0, first)
            && after_middle.is_some_and(|at| at + last.len() <= name.len())
            && fits(name.len() - last.len(), last)
    }
}

pub(super) fn print_list(call: &mut Call, heading: &str, names: &[&str]) {
    call.print(heading);
    names.iter().for_each(|name| call.print(name));
    call.print_count(names.len());
}
