//! Ctrl-C ends the program at once, unless some work has asked to stop by itself.

use parking_lot::Mutex;

/// What a shell reports for a program that SIGINT ended.
pub(super) const STATUS: u8 = 130;

struct State {
    guards: usize,
    is_pressed: bool,
}

static STATE: Mutex<State> = Mutex::new(State { guards: 0, is_pressed: false });

pub(super) fn install() {
    // Without a handler Ctrl-C still ends the program, only less tidily.
    let _ = ctrlc::set_handler(|| {
        let mut state = STATE.lock();
        if state.guards == 0 {
            std::process::exit(STATUS.into());
        }
        state.is_pressed = true;
    });
}

/// While one lives, Ctrl-C is only noted, for its holder to act on.
pub struct Deferred(());

pub fn defer() -> Deferred {
    let mut state = STATE.lock();
    state.is_pressed &= state.guards > 0;
    state.guards += 1;
    Deferred(())
}

impl Deferred {
    pub fn is_pressed(&self) -> bool {
        STATE.lock().is_pressed
    }
}

impl Drop for Deferred {
    fn drop(&mut self) {
        STATE.lock().guards -= 1;
    }
}
