//! Reads: worked cases, the load that they put on the servers, and the planner against brute force.

mod brute_force;
mod costs;
mod load;

use regionsim::study::DesignResult;

use crate::cases;

/// A read at 10 requests a second, from its lines apart by `;`.
pub fn read(lines: &str) -> String {
    format!("\n[[workload.read]]\nrate = 10\n{}\n", lines.replace("; ", "\n"))
}

fn run(settings: &str, reads: &[&str]) -> DesignResult {
    let reads: String = reads.iter().map(|lines| read(lines)).collect();
    cases::run(&format!("{settings}\n{reads}"), None).results.designs.remove(0)
}
