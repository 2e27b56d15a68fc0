//! The scenarios of `sim-scenarios/`, built in with their data.

pub struct Example {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! built_in {
    ($extension:literal: $($name:literal),*) => {
        &[$(Example { name: $name, text: include_str!(concat!("../../sim-scenarios/", $name, $extension)) }),*]
    };
}

/// In the order in which to read them.
pub const EXAMPLES: &[Example] = built_in!(".toml":
    "hotspot", "hashing", "pre-splits", "sha1-keys", "reversed-phone", "reversed-date",
    "hash-prefix", "flights", "read-costs", "ycsb", "backfill", "outage", "production-month"
);

const DATA: &[Example] = built_in!("":
    "example-data/flights.csv", "example-data/letters.txt", "example-data/update-heavy.properties"
);

impl Example {
    /// Takes the name with or without its extension.
    pub fn find(name: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.name == name.strip_suffix(".toml").unwrap_or(name))
    }

    pub fn title(&self) -> &'static str {
        let title = self.text.lines().find_map(|line| line.strip_prefix("title = "));
        title.unwrap_or(self.name).trim_matches('"')
    }
}

/// So that a copy of an example runs in any folder.
pub fn example_data(path: &str) -> Option<&'static str> {
    DATA.iter().find(|file| file.name == path).map(|file| file.text)
}
