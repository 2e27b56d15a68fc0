//! The statements that act on a running cluster.

use super::{Kind, Statement, Value};
use crate::base::{Fault, limits};
use crate::cluster::Admin;

/// Each command with the fewest and most arguments that it takes, and an example.
pub const ADMIN_COMMANDS: [(&str, usize, usize, &str); 13] = [
    ("flush", 1, 1, "flush 't'"),
    ("compact", 1, 1, "compact 't'"),
    ("major_compact", 1, 1, "major_compact 't'"),
    ("split", 1, 2, "split 't', 'key'"),
    ("merge_region", 1, usize::MAX, "merge_region '#1', '#2'"),
    ("move", 1, 2, "move '#1', 'rs2'"),
    ("balancer", 0, 1, "balancer"),
    ("balance_switch", 1, 1, "balance_switch false"),
    ("normalize", 0, 0, "normalize"),
    ("normalizer_switch", 1, 1, "normalizer_switch false"),
    ("add_servers", 1, 1, "add_servers 2"),
    ("drain", 1, 1, "drain 'rs2'"),
    ("crash", 1, 1, "crash 'rs2'"),
];

pub fn admin(statement: &Statement) -> Result<Admin, Fault> {
    let command = statement.command.as_str();
    let Some((_, fewest, most, usage)) =
        ADMIN_COMMANDS.into_iter().find(|known| known.0 == command)
    else {
        let known = ADMIN_COMMANDS.map(|known| known.0);
        return Err(Fault::unknown("command", command, known).at(statement.span.clone()));
    };
    let arguments = statement.expect(fewest..=most, usage)?;
    // Unlike SPLITS, these reach HBase as the bytes of the Ruby string.
    let bytes = |value: &Value| value.string().map(|string| string.bytes);
    let server = |value: &Value| value.string().map(|string| string.to_java());
    Ok(match command {
        "flush" => Admin::Flush(bytes(&arguments[0])?),
        "compact" => Admin::Compact(bytes(&arguments[0])?),
        "major_compact" => Admin::MajorCompact(bytes(&arguments[0])?),
        "split" => Admin::Split {
            target: bytes(&arguments[0])?,
            point: arguments.get(1).map(bytes).transpose()?,
        },
        "merge_region" => {
            let is_region = |value: &&Value| !matches!(value.kind, Kind::Boolean(_));
            let regions: Vec<_> =
                arguments.iter().flat_map(Value::flatten).filter(is_region).collect();
            if regions.len() < 2 {
                return Err(arguments[0]
                    .fault("a merge takes two regions or more", format!("write it as: {usage}")));
            }
            Admin::Merge(regions.into_iter().map(bytes).collect::<Result<_, _>>()?)
        }
        "move" => Admin::Move {
            region: bytes(&arguments[0])?,
            server: arguments.get(1).map(server).transpose()?,
        },
        "balancer" => Admin::Balance,
        "balance_switch" => Admin::BalanceSwitch(arguments[0].boolean()?),
        "normalize" => Admin::Normalize,
        "normalizer_switch" => Admin::NormalizerSwitch(arguments[0].boolean()?),
        "add_servers" => {
            let count = limits::SERVERS.check(arguments[0].count(1)?.into());
            Admin::AddServers(count.map_err(|fault| fault.at(arguments[0].span.clone()))? as usize)
        }
        "drain" => Admin::Drain(server(&arguments[0])?),
        _ => Admin::Crash(server(&arguments[0])?),
    })
}
