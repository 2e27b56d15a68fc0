//! An in-memory simulator of HBase regions: find hotspots, and test a rowkey design before you
//! deploy it.
//!
//! ```
//! use regionsim::cluster::rows::Exact;
//! use regionsim::cluster::{Admin, Cluster, ClusterSpec, TableDescriptor};
//! use regionsim::key::KeyRange;
//!
//! let mut cluster = Cluster::<Exact>::new(ClusterSpec::default(), 0, 1);
//! let users = cluster.create_table(TableDescriptor::new("users"), &[])?;
//! cluster.put(users, "ada", "f:city", "London")?;
//! cluster.put(users, "max", "f:city", "Berlin")?;
//!
//! cluster.administer(&Admin::Split { target: "users".into(), point: Some("m".into()) })?;
//! let meta = &cluster.tables[users].meta;
//! assert_ne!(meta.locate(b"ada"), meta.locate(b"max"));
//!
//! let ada = cluster.get(users, "ada")?.unwrap();
//! assert_eq!(ada.value("f:city"), Some(&b"London"[..]));
//! assert_eq!(cluster.scan(users, KeyRange::default())?.count(), 2);
//! # Ok::<(), regionsim::base::Fault>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Put, get, scan and administer | [`cluster::Cluster`] |
//! | Run a scenario and read its verdicts | [`scenario::load`], then [`study::run`] |
//! | Run HBase shell statements | [`shell::Shell`] |
//! | Compute split points and escape keys | [`key`] |
//!
//! Time is simulated: the same calls with the same seed give the same result.

pub mod advise;
pub mod base;
pub mod cli;
pub mod cluster;
pub mod expr;
pub mod key;
pub mod report;
pub mod scenario;
pub mod shell;
pub mod sim;
pub mod statement;
pub mod study;
pub mod workload;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
