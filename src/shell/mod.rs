//! The HBase shell on a simulated cluster: statements in, text out.
//!
//! ```
//! use regionsim::shell::Shell;
//!
//! let mut output = String::new();
//! Shell::default().run("create 't', 'f'; put 't', 'a', 'f:q', 'v'; count 't'", &mut output)?;
//! assert_eq!(output, "Created table t\n1 row(s)\n");
//! # Ok::<(), regionsim::base::Diagnostic>(())
//! ```

mod admin;
mod alter;
mod call;
mod client;
mod commands;
mod completion;
mod describe;
mod explain;
mod filter;
mod listing;
mod load;
mod meta;
mod namespaces;
mod read_options;
mod reads;
mod regions;
mod session;
mod status;
mod tables;
mod writes;

use std::path::PathBuf;

pub use call::Console;
pub use completion::Vocabulary;

use self::call::{Call, Error};
use self::session::Session;
use crate::base::{Diagnostic, Source, limits};
use crate::cluster::rows::{Exact, Sampled};
use crate::cluster::{Cluster, ClusterSpec};
use crate::scenario::{DEFAULT_START_MS, Scenario};
use crate::sim::{self, FinalCluster, Options};
use crate::statement::{Variables, is_incomplete};
use crate::study::Run;

/// What errors call the lines that the shell was given.
const INPUT: &str = "input";

pub struct Shell {
    session: AnySession,
    variables: Variables,
    /// The lines of a statement that is not finished, and how many came before them.
    pending: Vec<String>,
    lines_before: usize,
    /// The files that were read, which no report may replace.
    inputs: Vec<PathBuf>,
}

enum AnySession {
    Exact(Box<Session<Exact>>),
    Sampled(Box<Session<Sampled>>),
}

/// What the shell wants after a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Statement,
    /// The rest of this statement.
    Continuation,
    Exit,
}

/// An empty cluster of four servers, with HBase's defaults.
impl Default for Shell {
    fn default() -> Self {
        Self::new(AnySession::empty(ClusterSpec::default(), 1), Vec::new())
    }
}

impl Shell {
    /// Runs the scenario's first design, and opens on the cluster that it leaves.
    pub fn after(scenario: Scenario, options: &Options) -> Result<Self, Diagnostic> {
        let Scenario { plan, inputs, .. } = scenario;
        let design = plan.designs[0].clone();
        let (outcome, cluster) = sim::run(&plan, &design, options)?;
        let run = Some(Run { plan, design, outcome });
        let session = match cluster {
            FinalCluster::Exact(it) => AnySession::Exact(Session::new(*it, run).into()),
            FinalCluster::Sampled(it) => AnySession::Sampled(Session::new(*it, run).into()),
        };
        Ok(Self::new(session, inputs))
    }

    fn new(session: AnySession, inputs: Vec<PathBuf>) -> Self {
        let mut variables = Variables::default();
        variables.parse("on = true; off = false").expect("these are plain assignments");
        Self { session, variables, pending: Vec::new(), lines_before: 0, inputs }
    }

    /// Runs a script up to its end, an `exit` or its first error.
    pub fn run(&mut self, script: &str, console: &mut dyn Console) -> Result<(), Diagnostic> {
        for line in script.lines() {
            if self.feed(line, console)? == Next::Exit {
                return Ok(());
            }
        }
        self.finish(console).map(drop)
    }

    /// Takes one line, and runs the statements that it completes. The shell can go on after an error.
    pub fn feed(&mut self, line: &str, console: &mut dyn Console) -> Result<Next, Diagnostic> {
        self.pending.push(without_prompt(line).into());
        // Parsing a long statement again at every line would take quadratic time.
        let is_worth_parsing = self.pending.len() <= 200 || !line.trim_end().ends_with(',');
        if !is_worth_parsing || is_incomplete(&self.pending.join("\n")) {
            return Ok(Next::Continuation);
        }
        self.finish(console)
    }

    /// Runs the lines that wait for a continuation as they stand.
    pub fn finish(&mut self, console: &mut dyn Console) -> Result<Next, Diagnostic> {
        let (source, lines_before) =
            (Source::new(INPUT, self.pending.join("\n")), self.lines_before);
        self.cancel();
        self.execute(&source, console).map_err(|error| {
            let mut diagnostic = match error {
                Error::InStatement(fault) => source.blame(fault),
                Error::Placed(diagnostic) => diagnostic,
            };
            let own = diagnostic.place.iter_mut().filter(|place| place.file == INPUT);
            own.for_each(|place| place.line += lines_before);
            diagnostic
        })
    }

    /// Forgets the lines that wait for a continuation.
    pub fn cancel(&mut self) {
        self.lines_before += std::mem::take(&mut self.pending).len();
    }

    /// The words that completion offers, as things stand.
    pub fn vocabulary(&self) -> Vocabulary {
        match &self.session {
            AnySession::Exact(session) => Vocabulary::of(&session.cluster),
            AnySession::Sampled(session) => Vocabulary::of(&session.cluster),
        }
    }

    fn execute(&mut self, source: &Source, console: &mut dyn Console) -> Result<Next, Error> {
        for statement in &self.variables.parse(&source.text)? {
            commands::check(statement)?;
            let mut call = Call { statement, source, console, inputs: &mut self.inputs };
            let result = match (statement.command.as_str(), &mut self.session) {
                ("exit" | "quit", _) => return Ok(Next::Exit),
                ("help", _) => commands::help(&mut call),
                ("restart", _) => AnySession::restart(&mut call).map(|it| self.session = it),
                (_, AnySession::Exact(session)) => session.execute(&mut call),
                (_, AnySession::Sampled(session)) => session.execute(&mut call),
            };
            result.map_err(|error| error.at(statement.span.clone()))?;
            if console.is_interrupted() {
                break;
            }
        }
        Ok(Next::Statement)
    }
}

impl AnySession {
    fn empty(spec: ClusterSpec, seed: u64) -> Self {
        let session = Session::new(Cluster::new(spec, DEFAULT_START_MS, seed), None);
        Self::Exact(Box::new(Session { seed, ..session }))
    }

    fn restart(call: &mut Call) -> Result<Self, Error> {
        let options = call.options(0, &["SERVERS", "SPLIT_AT", "SEED", "CONFIGURATION"])?;
        let mut spec = ClusterSpec::default();
        if let Some(servers) = options.get("SERVERS") {
            spec.servers = call::within(limits::SERVERS, servers)? as usize;
        }
        if let Some(size) = options.get("SPLIT_AT") {
            spec.config.split_at(call::size(size)?.max(1));
        }
        for (key, value) in options.get("CONFIGURATION").map_or(Ok(&[][..]), |it| it.hash())? {
            let both = key.span.start..value.span.end;
            spec.config.set(&key.text()?, &value.text()?).map_err(|fault| fault.at(both))?;
        }
        let seed = options.get("SEED").map_or(Ok(1), |seed| seed.count(0))?;
        let session = Self::empty(spec, seed.into());
        if let Self::Exact(session) = &session {
            call.print(&session.summary());
        }
        Ok(session)
    }
}

/// A line pasted from a tutorial may start with a prompt: `hbase> `, `hbase(main):001:0> `.
fn without_prompt(line: &str) -> &str {
    let after = line.trim_start().strip_prefix("hbase").and_then(|rest| {
        let rest = rest.strip_prefix("(main)").unwrap_or(rest);
        rest.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit()).strip_prefix(['>', '*'])
    });
    after.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
}
