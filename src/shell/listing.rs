//! Lists of names, narrowed by a pattern.

use super::call::{Call, Result};

pub(super) fn print_matching(call: &mut Call, heading: &str, mut names: Vec<&str>) -> Result {
    if let Some(value) = call.arguments().first() {
        let pattern = value.text()?;
        let pieces: Vec<&str> = pattern.split(".*").collect();
        let is_special = |c: &char| "\\[](){}|?+*^$".contains(*c);
        if let Some(special) = pieces.concat().chars().find(is_special) {
            let message = format!("the simulator does not support `{special}` in a pattern");
            return Err(value.fault(message, "use plain text and `.*`, as in 'user.*'").into());
        }
        names.retain(|name| is_match(name, &pieces));
    }
    names.sort_unstable();
    print_list(call, heading, &names);
    Ok(())
}

/// Whether `name` is these pieces in order, with any text between them.
fn is_match(name: &str, pieces: &[&str]) -> bool {
    let [first, middle @ .., last] = pieces else { return pieces == [name] };
    let rest = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let after = |rest| middle.iter().try_fold(rest, |rest: &str, it| Some(rest.split_once(it)?.1));
    rest.and_then(after).is_some()
}

pub(super) fn print_list(call: &mut Call, heading: &str, names: &[&str]) {
    call.print(heading);
    names.iter().for_each(|name| call.print(name));
    call.print_count(names.len());
}
