//! Whatever happens to its regions, a table reads as a plain sorted map of what was written.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use regionsim::base::random::{self, Rng};
use regionsim::base::units::{MINUTE, SECOND};
use regionsim::cluster::rows::{Exact, Value};
use regionsim::cluster::{
    Admin, Capacity, Cluster, ClusterSpec, Counts, FamilyDescriptor, Mutation, Row, Scan,
    TableDescriptor, TableId, server_name,
};
use regionsim::key::KeyRange;

/// Each family with the versions that it keeps. `z` keeps all, so it alone may lose single ones:
/// elsewhere, whether an older version comes back depends on the flushes, in HBase too.
const FAMILIES: [(&str, u32); 3] = [("z", u32::MAX), ("a", 1), ("m", 3)];
const QUALIFIERS: [&str; 3] = ["", "q", "r"];

/// The values of each column of each row, oldest first.
type Model = BTreeMap<Vec<u8>, BTreeMap<(&'static str, &'static str), Vec<Vec<u8>>>>;
type Listing = Vec<(Vec<u8>, Vec<(String, Vec<u8>)>)>;

struct Trial {
    cluster: Cluster<Exact>,
    table: TableId,
    model: Model,
    rng: Rng,
}

impl Trial {
    fn new(seed: u64) -> Self {
        // With a capacity, requests meet flushes, splits and recoveries that are under way.
        let capacity = (seed % 2 == 1).then(|| Capacity { flush: 200_000, ..Capacity::default() });
        let mut spec = ClusterSpec { capacity, ..ClusterSpec::default() };
        spec.config.split_at(32_000);
        let family =
            |(name, versions)| FamilyDescriptor { versions, ..FamilyDescriptor::new(name) };
        let descriptor =
            TableDescriptor { families: FAMILIES.map(family).into(), ..TableDescriptor::new("t") };
        let mut cluster = Cluster::new(spec, 1_000, seed);
        let table = cluster.create_table(descriptor, &[]).unwrap();
        Self { cluster, table, model: Model::new(), rng: random::stream(seed, "model") }
    }

    /// Some rows differ only past the bytes that a cell holds itself, or only by trailing zeros.
    fn row(&mut self) -> Vec<u8> {
        let stems: [&[u8]; 3] = [b"k", b"a-prefix-of-22-bytes--", b"\xFF"];
        let mut row = stems.choose(&mut self.rng).unwrap().to_vec();
        let length = self.rng.random_range(0..4);
        row.extend((0..length).map(|_| [0, b'a', 0x80, 0xFF].choose(&mut self.rng).unwrap()));
        row
    }

    fn mutate(&mut self, step: usize) {
        let row = self.row();
        let family = FAMILIES.choose(&mut self.rng).unwrap().0;
        let qualifier = *QUALIFIERS.choose(&mut self.rng).unwrap();
        let column = format!("{family}:{qualifier}").as_str().into();
        let columns = self.model.entry(row.clone()).or_default();
        let mutation = match self.rng.random_range(0..20) {
            0 => {
                columns.clear();
                Mutation::DeleteRow
            }
            1 => {
                columns.retain(|name, _| name.0 != family);
                Mutation::DeleteColumns(family.into())
            }
            2 | 3 => {
                columns.remove(&(family, qualifier));
                Mutation::DeleteColumns(column)
            }
            4..8 if family == "z" => {
                columns.get_mut(&(family, qualifier)).map(Vec::pop);
                Mutation::DeleteVersion(column)
            }
            _ => {
                let value = format!("{step:<200}").into_bytes();
                columns.entry((family, qualifier)).or_default().push(value.clone());
                Mutation::Put(column, value)
            }
        };
        self.cluster.write(self.table, &row, &mutation, None).unwrap();
    }

    fn administer(&mut self) {
        let regions = self.cluster.tables[self.table].meta.regions().len();
        let place = self.rng.random_range(1..=regions);
        let [region, next] =
            [place, regions.min(place + 1)].map(|it| format!("#{it}").into_bytes());
        let request = match self.rng.random_range(0..12) {
            0 => Admin::Flush(region),
            1 => Admin::Compact(region),
            2 => Admin::MajorCompact(region),
            3 => Admin::Split { target: region, point: None },
            4 => Admin::Split { target: "t".into(), point: Some(self.row()) },
            5 | 6 => Admin::Merge(vec![region, next]),
            7 => Admin::Move { region, server: None },
            8 => Admin::Crash(server_name(self.rng.random_range(0..self.cluster.servers.len()))),
            9 => Admin::AddServers(1),
            10 => Admin::Balance,
            _ => {
                let descriptor = self.cluster.tables[self.table].descriptor.clone();
                return self.cluster.alter_table(self.table, descriptor).unwrap();
            }
        };
        self.cluster.administer(&request).unwrap();
    }

    fn check(&self, scan: Scan, limit: usize) {
        let rows = self.cluster.scan(self.table, scan.clone()).unwrap();
        let mut expected = expected(&self.model, &scan);
        expected.truncate(limit);
        assert_eq!(listing(rows.take(limit)), expected, "{scan:?}");
    }

    fn check_get(&mut self) {
        let row = self.row();
        let found = listing(self.cluster.get(self.table, &row).unwrap());
        assert_eq!(found, expected(&self.model, &KeyRange::of_row(&row).into()));
    }

    fn check_scan(&mut self) {
        let columns: [&[&str]; 4] = [&[], &["z"], &["m:q", "a:"], &["z:r", "m"]];
        let scan = Scan {
            range: KeyRange::new(self.row(), if self.rng.random() { self.row() } else { vec![] }),
            reversed: self.rng.random(),
            columns: columns.choose(&mut self.rng).unwrap().iter().map(|&it| it.into()).collect(),
            versions: self.rng.random_range(1..6),
            ..Scan::default()
        };
        let limit = self.rng.random_range(1..60);
        self.check(scan, limit);
    }

    fn run(mut self) -> Counts {
        for step in 0..4_000 {
            match self.rng.random_range(0..100) {
                0..75 => self.mutate(step),
                75..85 => self.check_get(),
                85..92 => self.check_scan(),
                92..98 => self.administer(),
                _ => {
                    let wait = *[SECOND, 3 * MINUTE].choose(&mut self.rng).unwrap();
                    self.cluster.run_until(self.cluster.clock.now + wait);
                }
            }
        }
        self.check(Scan { versions: u32::MAX, ..Scan::default() }, usize::MAX);
        self.cluster.log.counts
    }
}

fn listing<'a>(rows: impl IntoIterator<Item = Row<'a>>) -> Listing {
    let listed = |row: Row| {
        let cells = row.cells.iter().map(|cell| {
            let Value::Bytes(value) = cell.value else { panic!("{cell:?} has lost its value") };
            (format!("{}:{}", cell.family, cell.qualifier.escape_ascii()), value.to_vec())
        });
        (row.key.clone(), cells.collect())
    };
    rows.into_iter().map(listed).collect()
}

fn expected(model: &Model, scan: &Scan) -> Listing {
    let asked: Vec<String> = scan.columns.iter().map(ToString::to_string).collect();
    let mut rows = Listing::new();
    for (row, columns) in model.iter().filter(|(row, _)| scan.range.contains(row)) {
        let mut cells = Vec::new();
        for (&(family, qualifier), values) in columns {
            let name = format!("{family}:{qualifier}");
            if asked.is_empty() || asked.iter().any(|it| *it == name || it == family) {
                let kept = FAMILIES.iter().find(|it| it.0 == family).unwrap().1;
                let newest = values.iter().rev().take(kept.min(scan.versions) as usize);
                cells.extend(newest.map(|value| (name.clone(), value.clone())));
            }
        }
        rows.extend((!cells.is_empty()).then(|| (row.clone(), cells)));
    }
    if scan.reversed {
        rows.reverse();
    }
    rows
}

#[test]
fn reads_match_a_sorted_map_through_splits_merges_moves_and_crashes() {
    for seed in 0..20 {
        let counts = Trial::new(seed).run();
        let happened =
            [counts.flushes(), counts.compactions, counts.splits, counts.merges, counts.moves];
        assert!(happened.iter().all(|&count| count >= 3), "seed {seed} is too quiet: {counts:?}");
    }
}
