//! The master, RegionServers, regions and stores, by HBase 2.6's rules.
//!
//! A [`Cluster`] knows nothing of workloads: it is given writes and told the time. A write fills a
//! memstore; a flush makes a store file; a compaction merges files; after either, a region that is
//! large enough splits; and each period the balancer moves regions. Without a [`Capacity`] all of
//! this is done before the call that set it off returns.

mod admin;
pub mod balancer;
mod balancing;
mod census;
mod clock;
mod column;
mod compaction;
mod config;
mod ddl;
mod deal;
mod descriptor;
mod event;
mod exploring;
mod flush;
mod head;
pub mod hfile;
mod inflow;
mod membership;
mod meta;
mod mutation;
mod names;
mod narration;
mod normalizer;
mod prefetch;
mod procedure;
mod region;
pub mod rows;
mod scan;
mod server;
mod setting;
mod split;
mod split_policy;
mod state;
mod store;
mod table;
mod timers;
mod victim;
mod write;

pub use admin::{Admin, Target};
pub use clock::Clock;
pub use column::Column;
pub use config::Config;
pub use deal::heats_as_dealt;
pub use descriptor::{Capacity, ClusterSpec, FamilyDescriptor, TableDescriptor};
pub use event::{CompactionCause, Counts, Event, EventKind, EventLog, FlushCause};
pub use event::{MoveCause, SplitCause, SplitObstacle};
pub use head::Head;
pub use meta::Meta;
pub use mutation::{Mutation, check_row};
pub use narration::region_label;
pub use region::{Memstore, Region, RegionId, RegionState};
pub use scan::{Row, RowCell, Scan};
pub use server::{Server, ServerId, ServerState, server_name};
pub use split_policy::{Restriction, SplitPolicy};
pub use state::Cluster;
pub use store::{Store, StoreFile};
pub use table::{Table, TableId};
pub use write::Refusal;
