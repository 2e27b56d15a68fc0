//! The master, RegionServers, regions and stores, by HBase 2.6's rules.

pub mod balancer;
