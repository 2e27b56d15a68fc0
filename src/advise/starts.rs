//! The ways to start a key, each with the pre-splits that suit it. The heat of a table depends on
//! these alone, whatever follows in the key.

use super::candidate::Change;
use super::identity::Identity;
use super::screen::{BurstKeys, Mark, Screen};
use super::splits::{self, Sample, salt_width};
use crate::base::Diagnostic;
use crate::base::text::code;
use crate::expr::Template;
use crate::key::SplitAlgorithm;
use crate::sim::{Splits, TableSpec};
use crate::workload::{KeySpec, Workload};

/// Several regions a server leave the balancer something to give a new server.
const REGIONS_PER_SERVER: usize = 4;
/// Buckets a server, of which the fewest that spread are best: each may cost a reader a scan.
const BUCKETS_PER_SERVER: [usize; 3] = [1, 4, 16];
/// With so many sampled keys a server, its share is known to about 2%.
const SAMPLES_PER_SERVER: u64 = 2_500;
/// No finer pre-split can help a key that gives one server more than this.
const HOPELESS: f64 = 0.75;
const MAX_PHOENIX_BUCKETS: usize = 256;
/// Four hex digits of a hash give each region enough prefixes up to here.
const MAX_SHORT_HASH_REGIONS: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    /// The user's key as it is.
    Own,
    /// The atom comes first.
    Plain(usize),
    Reversed(usize),
    /// Of these atoms.
    Hash(Vec<usize>),
    Salt(Vec<usize>),
    Phoenix,
}

/// A start with its pre-split, screened.
pub struct Opening {
    pub start: Start,
    pub splits: Vec<Vec<u8>>,
    pub mark: Mark,
}

/// Makes tables that differ from one of the user's in key and splits.
pub struct Workshop<'a> {
    pub workload: &'a Workload,
    pub screen: &'a Screen<'a>,
    pub own: &'a TableSpec,
    /// Names the draws of a random source in a key, as a scenario would for this table.
    pub stream: &'a str,
    pub identity: Identity,
    /// Whether Phoenix salts any table of the design.
    pub is_phoenix: bool,
}

impl Start {
    pub fn change(&self) -> Change {
        match self {
            Self::Own => Change::Splits,
            Self::Plain(_) => Change::Order,
            Self::Reversed(_) => Change::Reversal,
            Self::Hash(_) => Change::Hash,
            Self::Salt(_) => Change::Salt,
            Self::Phoenix => Change::PhoenixSalt,
        }
    }
}

impl Workshop<'_> {
    /// For these orders of the atoms, and these sets of them that readers know.
    pub fn starts(&self, orders: &[Vec<usize>], known: &[Vec<usize>]) -> Vec<Start> {
        let (atoms, is_salted) =
            (&self.identity.atoms, self.own.key.template.phoenix_salt().is_some());
        let mut starts = Vec::new();
        starts.extend((!self.identity.has_random_salt && !is_salted).then_some(Start::Own));
        starts.extend((self.is_phoenix && !atoms.is_empty()).then_some(Start::Phoenix));
        starts.extend((0..atoms.len()).map(Start::Plain));
        // Phoenix builds its keys itself, from whole columns and its own salt.
        if self.is_phoenix {
            return starts;
        }
        starts.extend((0..atoms.len()).filter(|&atom| atoms[atom].is_counter).map(Start::Reversed));
        let singles = (0..atoms.len()).map(|atom| vec![atom]);
        for mut set in known.iter().cloned().chain(singles).chain(orders.first().cloned()) {
            set.retain(|&atom| atoms[atom].can_repeat);
            if !set.is_empty() && !starts.contains(&Start::Hash(set.clone())) {
                starts.extend([Start::Hash(set.clone()), Start::Salt(set)]);
            }
        }
        starts
    }

    /// The table whose key has `start`, for so many regions, and then the atoms in `order`.
    pub fn table(
        &self,
        start: &Start,
        order: &[usize],
        splits: Vec<Vec<u8>>,
    ) -> Result<TableSpec, Diagnostic> {
        let (identity, regions) = (&self.identity, splits.len() + 1);
        let (separator, body) = (identity.separator, identity.body(order));
        let without =
            |first: usize| order.iter().copied().filter(|&atom| atom != first).collect::<Vec<_>>();
        let text = match start {
            Start::Own => self.own.key.template.text().to_owned(),
            // Phoenix has its own encodings and separators.
            Start::Phoenix if order.is_sorted() && !identity.has_random_salt => {
                self.own.key.template.text().to_owned()
            }
            Start::Phoenix => body,
            Start::Plain(first) => identity.body(&[vec![*first], without(*first)].concat()),
            Start::Reversed(first) => {
                let separator = if order.len() > 1 { separator } else { "" };
                format!(
                    "{{reverse({})}}{separator}{}",
                    identity.joined(&[*first]),
                    identity.body(&without(*first))
                )
            }
            Start::Hash(set) => {
                let digits = if regions > MAX_SHORT_HASH_REGIONS { 8 } else { 4 };
                let rest = order.iter().filter(|atom| !set.contains(atom));
                let body = identity.body(&set.iter().chain(rest).copied().collect::<Vec<_>>());
                format!("{{md5({})[:{digits}]}}{separator}{body}", identity.joined(set))
            }
            Start::Salt(set) => {
                let format =
                    if regions > 10 { format!(":0{}", salt_width(regions)) } else { String::new() };
                format!("{{crc32({}) % {regions}{format}}}{separator}{body}", identity.joined(set))
            }
        };
        let mut key = self.key(&text)?;
        if *start == Start::Phoenix {
            key.template = key.template.with_phoenix_salt(regions as u16);
        }
        Ok(TableSpec { key, splits: Splits::Keys(splits), traps: Vec::new(), ..self.own.clone() })
    }

    pub fn key(&self, text: &str) -> Result<KeySpec, Diagnostic> {
        let template = Template::compile(text, &self.workload.fields, self.stream)?;
        Ok(KeySpec { template, place: self.own.key.place.clone() })
    }

    pub fn idea(&self, opening: &Opening) -> String {
        let names = |set: &[usize]| {
            let names = set.iter().map(|&atom| code(&self.identity.atoms[atom].value));
            names.collect::<Vec<_>>().join(" and ")
        };
        let regions = opening.splits.len() + 1;
        match &opening.start {
            Start::Own => format!("Your key, on {regions} regions that fit it."),
            Start::Plain(first) => {
                format!("{} first, on {regions} regions that fit it.", names(&[*first]))
            }
            Start::Reversed(first) => format!(
                "{} first, with its digits reversed, on {regions} regions.",
                names(&[*first])
            ),
            Start::Hash(set) => format!("A hash of {} first, on {regions} regions.", names(set)),
            Start::Salt(set) => format!("A salt of {} first, in {regions} buckets.", names(set)),
            Start::Phoenix => format!("Phoenix's salt, with SALT_BUCKETS = {regions}."),
        }
    }

    /// The simplest pre-split on which a start spreads, and a finer one in case a run finds fault
    /// with that; or else the one on which it is least hot.
    pub fn openings(&self, start: &Start, order: &[usize]) -> Result<Vec<Opening>, Diagnostic> {
        let (servers, mut openings) = (self.screen.servers, Vec::new());
        let regions = REGIONS_PER_SERVER * servers;
        let opening = |splits, mark| Opening { start: start.clone(), splits, mark };
        let mut try_all = |all: Vec<Vec<Vec<u8>>>| {
            for splits in all {
                let is_spare = openings.iter().any(|it: &Opening| it.mark.spreads);
                let mark = self.screen.mark(&self.table(start, order, splits.clone())?)?;
                openings.push(opening(splits, mark));
                if is_spare || !mark.spreads && mark.heat > HOPELESS {
                    break;
                }
            }
            Ok::<_, Diagnostic>(())
        };
        let buckets = BUCKETS_PER_SERVER.map(|each| each * servers).into_iter();
        match start {
            Start::Hash(_) => try_all(vec![SplitAlgorithm::HexString.split(regions, None, None)?])?,
            Start::Salt(_) => try_all(buckets.map(splits::by_bucket).collect())?,
            Start::Phoenix => {
                let bytes = |count| (1..count).map(|bucket| vec![bucket as u8]).collect();
                try_all(
                    buckets.filter(|&count| count <= MAX_PHOENIX_BUCKETS).map(bytes).collect(),
                )?;
            }
            _ => openings = self.fitted(start, order, regions)?,
        }
        if openings.iter().any(|it| it.mark.spreads) {
            openings.retain(|it| it.mark.spreads);
            return Ok(openings);
        }
        Ok(Vec::from_iter(openings.into_iter().min_by(|a, b| a.mark.heat.total_cmp(&b.mark.heat))))
    }

    /// Tries HBase's own algorithms and then quantiles, up to the first on which a key spreads.
    fn fitted(
        &self,
        start: &Start,
        order: &[usize],
        regions: usize,
    ) -> Result<Vec<Opening>, Diagnostic> {
        let (key, servers) = (self.table(start, order, Vec::new())?.key, self.screen.servers);
        let (mut keys, mut openings) = (self.screen.keys(&key), Vec::new());
        let mut spreads_on = |keys: &mut BurstKeys, splits: Vec<Vec<u8>>| {
            let mark = keys.mark(&splits)?;
            openings.push(Opening { start: start.clone(), splits, mark });
            Ok::<_, Diagnostic>(mark.spreads)
        };
        for algorithm in SplitAlgorithm::ALL {
            if spreads_on(&mut keys, algorithm.split(regions, None, None)?)? {
                return Ok(openings);
            }
        }
        let writes = self.workload.writes;
        let sample = |part, each| Sample::of(self.workload, &key, part, each * servers as u64);
        // A small sample shows a key that follows time, for which no quantiles will do.
        if keys.mark(&sample(0..writes, 40)?.quantiles(servers))?.heat > HOPELESS {
            return Ok(openings);
        }
        // Where the traffic changes, its later half may be the one to fit.
        for part in [0..writes, writes / 2..writes] {
            let sample = sample(part, SAMPLES_PER_SERVER)?;
            let finer = REGIONS_PER_SERVER * regions;
            let mut all = [
                sample.quantiles(regions),
                sample.by_prefix(servers),
                sample.level(servers),
                sample.quantiles(finer),
            ];
            // Quantiles that are far longer lie inside the values of a leading field.
            let longest = |splits: &[Vec<u8>]| splits.iter().map(Vec::len).max().unwrap_or(0);
            if longest(&all[0]) > longest(&all[1]) + 4 {
                all.swap(0, 1);
            }
            for splits in all {
                if spreads_on(&mut keys, splits)? {
                    return Ok(openings);
                }
            }
        }
        Ok(openings)
    }
}
