//! An in-memory simulator of HBase regions.

pub mod base;

pub mod key;

pub mod expr;

pub mod cluster;

pub mod workload;

pub mod sim;

pub mod study;

pub mod statement;

pub mod scenario;

pub mod report;

pub mod cli;
