//! Scenarios, data files and the commands that only read them.

mod commands;
mod files;
mod manual;
mod mistakes;
mod settings;
mod ycsb;

use std::process::Output;

use assert_cmd::Command;
use regionsim::base::Diagnostic;
use regionsim::key::to_string_binary;
use regionsim::scenario;
use regionsim::sim::Plan;
use regionsim::workload::KeyMaker;
use tempfile::TempDir;

/// A working directory with some files in it.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    /// Loads `s.toml`.
    fn load(&self, overrides: &[&str]) -> Result<Plan, Diagnostic> {
        let overrides: Vec<String> = overrides.iter().map(|&text| text.into()).collect();
        scenario::load(self.0.path().join("s.toml"), &overrides).map(|scenario| scenario.plan)
    }

    /// `arguments` are separated by spaces.
    pub fn run(&self, arguments: &str, input: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_regionsim"));
        command.current_dir(self.0.path()).args(arguments.split(' ')).env("NO_COLOR", "1");
        command.write_stdin(input).output().unwrap()
    }

    pub fn stdout(&self, arguments: &str) -> String {
        let output = self.run(arguments, "");
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Standard error, of a command that must end with status 2 and print no result.
    pub fn refusal(&self, arguments: &str) -> String {
        let output = self.run(arguments, "");
        let text = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), output.stdout.len()),
            (Some(2), 0),
            "{arguments}: {text}"
        );
        text
    }
}

/// Every rowkey of the first design.
fn rowkeys(plan: &Plan) -> Vec<String> {
    let key = &plan.designs[0].tables[0].key;
    let keys = KeyMaker::new(&plan.workload).rowkeys_at(key, 0..plan.workload.writes).unwrap();
    keys.iter().map(to_string_binary).collect()
}
