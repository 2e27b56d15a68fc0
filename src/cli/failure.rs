//! What goes to standard error, and the exit status that goes with it.

use std::io::{self, Write};
use std::process::ExitCode;

use super::interrupt;
use crate::base::text::printable;
use crate::base::{Diagnostic, Fault};

#[derive(Debug)]
pub enum Failure {
    Input(Diagnostic),
    /// Of standard output; an output file reports its own path.
    Output(io::Error),
    Interrupted,
}

impl Failure {
    pub(super) fn exit(self) -> ExitCode {
        let diagnostic = match self {
            Self::Input(diagnostic) => diagnostic,
            // The reader, such as `head`, has all it wants.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(error) => Fault::new(
                format!("cannot write the output: {error}"),
                "free some space, or send it elsewhere",
            )
            .into(),
            Self::Interrupted => return ExitCode::from(interrupt::STATUS),
        };
        report(&diagnostic);
        ExitCode::from(2)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(diagnostic)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Input(fault.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub fn report(diagnostic: &Diagnostic) {
    print(&diagnostic.render(true));
}

pub fn note(text: &str) {
    print(&format!("note: {}", printable(text)));
}

fn print(text: &str) {
    // If standard error fails too, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr(), "{text}");
}
