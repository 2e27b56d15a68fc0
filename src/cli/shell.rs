//! `regionsim shell`: a prompt on a terminal, and otherwise a script on standard input.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use super::interrupt::{self, Deferred};
use super::output::OutputFile;
use super::progress::Progress;
use super::{Failure, ScenarioArguments, note, report};
use crate::base::text::printable;
use crate::base::{Diagnostic, Fault, limits, parallel};
use crate::scenario::read_text;
use crate::shell::{self, Console, Next, Vocabulary};
use crate::sim::{Mode, Options};

const HISTORY_FILE: &str = ".regionsim_history";

/// Type HBase shell commands at a simulated cluster, or give them on standard input
///
/// The cluster is empty, or else the one that a scenario leaves.
#[derive(Args)]
#[command(mut_arg("scenario", |scenario| scenario.required(false).help("A scenario file, or the name of an example")))]
pub struct Shell {
    #[command(flatten)]
    scenario: Option<ScenarioArguments>,

    /// Keep every row of the scenario, however long the run
    #[arg(long, requires = "scenario")]
    exact: bool,

    /// Show each line of a script before its output
    #[arg(long)]
    echo: bool,

    /// Go on after an error in a script, as the prompt does; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
}

impl Shell {
    pub fn run(self, out: &mut dyn Write) -> Result<ExitCode, Failure> {
        let shell = self.open()?;
        let screen =
            Screen { out, width: None, interrupt: None, progress: Progress::start(), error: None };
        match io::stdin().is_terminal() {
            true => prompt(shell, screen).map(|()| ExitCode::SUCCESS),
            false => self.run_script(shell, screen),
        }
    }

    fn open(&self) -> Result<shell::Shell, Diagnostic> {
        let Some(arguments) = &self.scenario else { return Ok(shell::Shell::default()) };
        let path = &arguments.scenario;
        if path == "-" || path.extension().is_some_and(|it| it == "rb" || it == "txt") {
            let message = format!("`{}` is not a scenario that the shell can open", path.display());
            return Err(Fault::new(
                message,
                "a script goes to standard input: regionsim shell < FILE",
            )
            .into());
        }
        let progress = Progress::start();
        let options = Options {
            mode: self.exact.then_some(Mode::Exact),
            threads: parallel::cores(),
            progress: &|share| progress.show(share),
            ..Options::default()
        };
        shell::Shell::after(arguments.load_one()?, &options)
    }

    fn run_script(&self, mut shell: shell::Shell, mut screen: Screen) -> Result<ExitCode, Failure> {
        let script = read_text(Path::new("-"), limits::DATA_FILE)?;
        let (mut next, mut status) = (Next::Statement, ExitCode::SUCCESS);
        for line in script.text.lines().map(Some).chain([None]) {
            if let Some(line) = line.filter(|line| self.echo && !line.trim().is_empty()) {
                screen.write(&format!("{}{}\n", prompt_for(next), printable(line)));
            }
            let result = match line {
                Some(line) => shell.feed(line, &mut screen),
                None => shell.finish(&mut screen),
            };
            screen.settle()?;
            next = match result {
                Ok(Next::Exit) => break,
                Ok(next) => next,
                Err(diagnostic) if !self.keep_going => return Err(diagnostic.into()),
                Err(diagnostic) => {
                    report(&diagnostic);
                    status = ExitCode::from(2);
                    Next::Statement
                }
            };
        }
        Ok(status)
    }
}

fn prompt_for(next: Next) -> &'static str {
    if next == Next::Continuation { "hbase* " } else { "hbase> " }
}

fn prompt(mut shell: shell::Shell, mut screen: Screen) -> Result<(), Failure> {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(1_000);
    let editor = config.and_then(|it| Editor::<Words, DefaultHistory>::with_config(it.build()));
    let mut editor = editor.map_err(unusable)?;
    let history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
    // A first session has no history yet.
    history.iter().for_each(|path| _ = editor.load_history(path));
    screen.write("A simulated HBase 2.6. Type `help` for the commands, and `exit` to leave.\n");
    screen.settle()?;
    let (mut next, mut statement) = (Next::Statement, String::new());
    while next != Next::Exit {
        editor.set_helper(Some(Words(shell.vocabulary())));
        match editor.readline(prompt_for(next)) {
            Ok(text) => {
                screen.width = editor.dimensions().map(|(columns, _)| columns.into());
                next = run_typed(&mut shell, &text, &mut screen)?;
                statement = statement + &text + "\n";
            }
            Err(ReadlineError::Interrupted) => {
                shell.cancel();
                next = Next::Statement;
            }
            Err(ReadlineError::Eof) => next = Next::Exit,
            Err(error) => return Err(unusable(error)),
        }
        if next != Next::Continuation {
            editor.add_history_entry(std::mem::take(&mut statement).trim()).map_err(unusable)?;
        }
    }
    if let Some(Err(error)) = history.map(|path| editor.append_history(&path)) {
        note(&format!("the history was not saved in ~/{HISTORY_FILE}: {error}"));
    }
    Ok(())
}

/// Runs one line, or the several that were pasted. Ctrl-C stops them, but not the shell.
fn run_typed(shell: &mut shell::Shell, text: &str, screen: &mut Screen) -> Result<Next, Failure> {
    (screen.interrupt, screen.progress) = (Some(interrupt::defer()), Progress::start());
    let mut next = Next::Statement;
    for line in text.split('\n') {
        let result = shell.feed(line, screen);
        screen.settle()?;
        next = result.inspect_err(report).unwrap_or(Next::Statement);
        if next == Next::Exit || screen.is_interrupted() {
            break;
        }
    }
    screen.interrupt = None;
    Ok(next)
}

fn unusable(error: ReadlineError) -> Failure {
    let hint = "give the commands on standard input: regionsim shell < FILE";
    Fault::new(format!("cannot read from the terminal: {error}"), hint).into()
}

struct Screen<'a> {
    out: &'a mut dyn Write,
    width: Option<usize>,
    interrupt: Option<Deferred>,
    progress: Progress,
    /// The first failure to write, which ends the command under way and then the shell.
    error: Option<io::Error>,
}

impl Screen<'_> {
    /// Shows all that a command wrote, before an error or the next prompt.
    fn settle(&mut self) -> io::Result<()> {
        self.progress = Progress::start();
        self.error.take().map_or_else(|| self.out.flush(), Err)
    }
}

impl Console for Screen<'_> {
    fn write(&mut self, text: &str) {
        self.progress = Progress::start();
        if self.error.is_none() {
            self.error = self.out.write_all(text.as_bytes()).err();
        }
    }

    fn width(&self) -> Option<usize> {
        self.width
    }

    fn is_interrupted(&self) -> bool {
        self.error.is_some() || self.interrupt.as_ref().is_some_and(Deferred::is_pressed)
    }

    fn progress(&mut self, share: f64) {
        self.progress.show(share);
    }

    fn save(&mut self, path: &Path, text: &str, inputs: &[PathBuf]) -> Result<(), Fault> {
        let saved =
            OutputFile::new(path, inputs).and_then(|file| file.write(text.as_bytes(), self.out));
        saved.map_err(|failure| match failure {
            Failure::Input(diagnostic) => Fault::new(diagnostic.message, diagnostic.hint),
            _ => Fault::new(format!("`{}` was not written", path.display()), "try again"),
        })
    }
}

struct Words(Vocabulary);

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.0.complete(&line[..at]))
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::Helper for Words {}
