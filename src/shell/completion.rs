//! What the Tab key offers.

use super::commands::COMMANDS;
use crate::cluster::rows::RowStore;
use crate::cluster::{Cluster, server_name};

/// The names that a cluster holds at one moment.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    tables: Vec<String>,
    servers: Vec<String>,
}

impl Vocabulary {
    pub(super) fn of<R: RowStore>(cluster: &Cluster<R>) -> Self {
        let tables = cluster.table_names().into_iter().chain([super::meta::NAME]);
        Self {
            tables: tables.map(String::from).collect(),
            servers: cluster.live_servers().into_iter().map(server_name).collect(),
        }
    }

    /// Where the last word of `line` starts, and what may stand in its place.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let before = line.trim_end_matches(|c: char| c.is_alphanumeric() || "_:.-".contains(c));
        let statement = before.rsplit([';', '\n']).next().unwrap_or_default().trim_start();
        let command = statement.split([' ', '(', '\'', '"']).next().unwrap_or_default();
        let commands = COMMANDS.iter().map(|command| command.name);
        let quote = before.chars().last().filter(|&c| "'\"".contains(c));
        let mut words: Vec<String> = match quote {
            _ if statement.is_empty() => commands.map(String::from).collect(),
            Some(quote) if statement.matches(quote).count() % 2 == 1 => {
                let names: Vec<&str> = match (command, statement.contains(',')) {
                    ("help", _) => commands.collect(),
                    ("crash" | "drain", _) | ("move", true) => {
                        self.servers.iter().map(String::as_str).collect()
                    }
                    (_, false) => self.tables.iter().map(String::as_str).collect(),
                    (_, true) => Vec::new(),
                };
                names.iter().map(|name| format!("{name}{quote}")).collect()
            }
            _ => options(command).map(|option| format!("{option} => ")).collect(),
        };
        words.retain(|word| word.starts_with(&line[before.len()..]));
        words.sort();
        words.dedup();
        (before.len(), words)
    }
}

/// Those that the command's examples show.
fn options(command: &str) -> impl Iterator<Item = &'static str> {
    let examples = COMMANDS.iter().filter(move |it| it.name == command).flat_map(|it| it.examples);
    let keys = examples.flat_map(|example| example.rsplit(" => ").skip(1));
    keys.filter_map(|key| key.rsplit([' ', '{']).next()).filter(|key| !key.contains('\''))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offers_commands_names_and_options() {
        let vocabulary = Vocabulary { tables: vec!["users".into()], servers: vec!["rs1".into()] };
        let cases: [(&str, usize, &[&str]); 6] = [
            ("trunc", 0, &["truncate", "truncate_preserve"]),
            ("list; scan 'u", 12, &["users'"]),
            ("scan 'users', {ST", 15, &["STARTROW => ", "STOPROW => "]),
            ("move 'r1', \"", 12, &["rs1\""]),
            ("help 'loa", 6, &["load'"]),
            ("put 'users', 'u", 14, &[]),
        ];
        for (line, start, words) in cases {
            let found = vocabulary.complete(line);
            assert!(found.0 == start && found.1 == words, "{line}: {found:?}");
        }
    }
}
