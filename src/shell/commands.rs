//! Every command: how many arguments it takes, what it does, and how it is written.

use std::ops::RangeInclusive;

use super::call::{Blame, Call, Result};
use crate::base::Fault;
use crate::report::terminal::layout::{BOLD, PLAIN, paint, paragraph};
use crate::statement::Statement;

pub(super) struct Command {
    pub name: &'static str,
    group: &'static str,
    arguments: RangeInclusive<usize>,
    about: &'static str,
    pub examples: &'static [&'static str],
}

macro_rules! commands {
    ($($group:literal { $($name:ident $arguments:expr, $about:literal $(, $example:literal)+;)+ })+) => {
        pub(super) const COMMANDS: &[Command] = &[$($(Command {
            name: stringify!($name),
            group: $group,
            arguments: $arguments,
            about: $about,
            examples: &[$($example),+],
        },)+)+];
    };
}

const MANY: usize = usize::MAX;

commands! {
    "Tables" {
        create 1..=MANY, "Makes a table with its column families, and one region unless it is pre-split.",
            "create 'u', 'f'",
            "create 'u', {NAME => 'f', VERSIONS => 3}, {NAME => 'g', TTL => 3600}",
            "create 'u', 'f', SPLITS => ['a', 'b'], MAX_FILESIZE => '5GB'",
            "create 'u', 'f', NUMREGIONS => 8, SPLITALGO => 'HexStringSplit'";
        list 0..=1, "Lists the tables, or those that match a pattern in which `.*` is any text.",
            "list", "list 't.*'";
        describe 1..=1, "Shows a table's attributes and families.", "describe 't'";
        desc 1..=1, "The same as `describe`.", "desc 't'";
        alter 2..=MANY, "Adds, changes or deletes families, or changes the table's attributes. Every region is reopened.",
            "alter 't', NAME => 'f', VERSIONS => 5",
            "alter 't', 'h'",
            "alter 't', 'delete' => 'g'",
            "alter 't', MAX_FILESIZE => '1GB'",
            "alter 't', METHOD => 'table_att_unset', NAME => 'MAX_FILESIZE'";
        exists 1..=1, "Says whether there is such a table.", "exists 't'";
        disable 1..=1, "Flushes and closes a table's regions.", "disable 't'";
        enable 1..=1, "Opens a disabled table's regions.", "enable 'old'";
        is_enabled 1..=1, "Says whether a table is enabled.", "is_enabled 't'";
        is_disabled 1..=1, "Says whether a table is disabled.", "is_disabled 't'";
        drop 1..=1, "Removes a disabled table.", "drop 'old'";
        truncate 1..=1, "Empties a table, and leaves it one region.", "truncate 't'";
        truncate_preserve 1..=1, "Empties a table, and keeps its split keys.", "truncate_preserve 't'";
    }
    "Namespaces" {
        create_namespace 1..=2, "Makes a namespace, for tables named as 'ns:t'.", "create_namespace 'shop'";
        drop_namespace 1..=1, "Removes an empty namespace.", "drop_namespace 'ns'";
        describe_namespace 1..=1, "Shows a namespace.", "describe_namespace 'ns'";
        list_namespace 0..=1, "Lists the namespaces.", "list_namespace";
        list_namespace_tables 1..=1, "Lists the tables of a namespace.", "list_namespace_tables 'default'";
    }
    "Rows" {
        put 4..=6, "Writes a cell, at the present time unless one is given. Write bytes in double quotes.",
            "put 't', 'row1', 'f:q', 'value'", "put 't', \"\\x00\\xFF\", 'f:q', 'value', 1700000000000";
        get 2..=MANY, "Reads one row.",
            "get 't', 'row1'",
            "get 't', 'row1', 'f:q', 'g'",
            "get 't', 'row1', {COLUMN => 'f:q', VERSIONS => 3, TIMERANGE => [0, 1800000000000]}";
        scan 1..=2, "Reads rows in key order, from STARTROW up to but not including STOPROW. RAW shows delete markers too.",
            "scan 't', {STARTROW => 'a', STOPROW => 'n', LIMIT => 10}",
            "scan 't', {ROWPREFIXFILTER => 'row', COLUMNS => ['f:q', 'g'], VERSIONS => 3}",
            "scan 't', {REVERSED => true, RAW => true, MAXLENGTH => 20, FORMATTER => 'toString'}",
            "scan 't', FILTER => \"PrefixFilter('row') AND ValueFilter(=, 'substring:val')\"",
            "scan 'hbase:meta'";
        count 1..=2, "Counts a table's rows.", "count 't'", "count 't', INTERVAL => 100000";
        delete 3..=5, "Deletes one version of a cell: the newest, unless a timestamp is given.",
            "delete 't', 'row1', 'f:q'";
        deleteall 2..=5, "Deletes a row, a family or all versions of a cell; up to a timestamp, if one is given.",
            "deleteall 't', 'row1'", "deleteall 't', 'row1', 'f:q'", "deleteall 't', {ROWPREFIXFILTER => 'row'}";
        incr 3..=5, "Adds to a counter of eight bytes.", "incr 't', 'row1', 'f:hits'", "incr 't', 'row1', 'f:hits', 10";
        get_counter 3..=3, "Reads a counter.", "get_counter 't', 'row1', 'f:hits'";
        append 4..=5, "Adds bytes to the end of a cell's value.", "append 't', 'row1', 'f:q', 'more'";
    }
    "Regions" {
        list_regions 1..=1, "Lists a table's regions as HBase does; `regions` is shorter.", "list_regions 't'";
        get_splits 1..=1, "Lists a table's split keys.", "get_splits 't'";
        locate_region 2..=2, "Finds the region and the server of a row.", "locate_region 't', 'row1'";
        flush 1..=1, "Writes the memstores of a table or a region to files.", "flush 't'", "flush 'r1'";
        compact 1..=1, "Asks for a minor compaction of a table or a region.", "compact 't'";
        major_compact 1..=1, "Rewrites each store as one file, without what was deleted or has expired.",
            "major_compact 't'";
        split 1..=2, "Splits at a key, or else each region at the middle of its largest file.", "split 't', 'key'";
        merge_region 1..=MANY, "Joins neighbouring regions. Name a region by its encoded name, its label or its place.",
            "merge_region 'r1', 'r2'", "merge_region '#1', '#2'";
        move 1..=2, "Moves a region to a server, or else to any other.", "move 'r1'";
    }
    "Cluster" {
        status 0..=1, "Shows the servers.", "status", "status 'simple'", "status 'detailed'";
        balancer 0..=1, "Runs the balancer now. It also runs every five minutes.", "balancer";
        balance_switch 1..=1, "Switches the balancer on or off.", "balance_switch false";
        balancer_enabled 0..=0, "Says whether the balancer is on.", "balancer_enabled";
        normalize 0..=0, "Runs the normalizer on tables with NORMALIZATION_ENABLED.", "normalize";
        normalizer_switch 1..=1, "Switches the normalizer on or off.", "normalizer_switch false";
        normalizer_enabled 0..=0, "Says whether the normalizer is on.", "normalizer_enabled";
        version 0..=0, "Shows which HBase is simulated.", "version";
        whoami 0..=0, "Shows the user; the simulator has no access control.", "whoami";
    }
    "Simulator" {
        load 3..=4, "Makes many writes from a key template. Its field `id` counts on from the table's last load, and `ts` is the time in milliseconds.",
            "load 't', 1000, '{id:06}'",
            "load 't', 1000, '{md5(user)[:4]}_{ts}', FIELDS => {'user' => 'zipf(100)'}",
            "load 't', 1000, '{id / 10}', COLUMN => 'f:{id % 10}', RATE => 50, VALUE_SIZE => '1KB'";
        regions 1..=1, "Lists a table's regions with their rows, writes, memstores and files.", "regions 't'";
        heatmap 0..=0, "Draws where the writes of the last load fell, and on which servers.", "heatmap";
        report 1..=1, "Writes the last load as an interactive page: its heatmap, splits and moves.", "report 'load.html'";
        explain 0..=1, "Narrates each request's way to its server, and every flush, split and move.",
            "explain on", "explain off";
        advance 1..=1, "Lets time pass, so that the balancer and the other chores run.", "advance '5m'", "advance 90";
        add_servers 1..=1, "Adds empty servers.", "add_servers 2";
        drain 1..=1, "Moves a server's regions off it, then stops it.", "drain 'rs2'";
        crash 1..=1, "Kills a server. Others take its regions and replay its log.", "crash 'rs2'";
        restart 0..=1, "Starts again with an empty cluster. SPLIT_AT makes a toy one, whose regions split at that size and flush at an eighth of it.",
            "restart SERVERS => 3, SPLIT_AT => '1MiB', SEED => 2",
            "restart CONFIGURATION => {'hbase.balancer.period' => '60000'}";
    }
    "Shell" {
        help 0..=1, "Lists the commands, or explains one.", "help", "help 'scan'";
        exit 0..=0, "Leaves the shell, as Ctrl-D does.", "exit";
        quit 0..=0, "The same as `exit`.", "quit";
    }
}

/// Commands of HBase's own shell, and of Ruby, that a tutorial may use.
const UNSUPPORTED: &str = "alter_async alter_namespace alter_status assign catalogjanitor_run \
    clone_snapshot clone_table_schema close_region compaction_state delete_snapshot disable_all \
    drop_all enable_all get_table grant hbck_chore_run list_deadservers list_peers list_procedures \
    list_quotas list_snapshots print processlist puts restore_snapshot revoke set_quota \
    show_filters sleep snapshot splitormerge_switch table_help unassign user_permission wal_roll \
    zk_dump";

fn find(name: &str) -> Result<&'static Command, Fault> {
    COMMANDS.iter().find(|command| command.name == name).ok_or_else(|| {
        let listed = "`help` lists the commands";
        let fault = Fault::unknown("command", name, COMMANDS.iter().map(|command| command.name));
        if UNSUPPORTED.split(' ').any(|known| known == name) {
            Fault::new(format!("the simulator does not support `{name}`"), listed)
        } else if fault.hint.starts_with("did you") {
            fault
        } else {
            Fault { hint: listed.into(), ..fault }
        }
    })
}

/// Refuses an unknown command, or the wrong number of arguments.
pub(super) fn check(statement: &Statement) -> Result {
    let command = find(&statement.command).map_err(|fault| fault.at(statement.span.clone()))?;
    statement.expect(command.arguments.clone(), command.examples[0])?;
    Ok(())
}

pub(super) fn help(call: &mut Call) -> Result {
    if let Some(name) = call.arguments().first() {
        let command = find(&name.text()?).blame(name)?;
        call.console.write(&paragraph("", command.about, PLAIN));
        command.examples.iter().for_each(|example| call.print(&format!("  {example}")));
        return Ok(());
    }
    for group in COMMANDS.chunk_by(|a, b| a.group == b.group) {
        let names: Vec<&str> = group.iter().map(|command| command.name).collect();
        let label = paint(BOLD, &format!("{:12}", group[0].group));
        call.console.write(&paragraph(&label, &names.join(", "), PLAIN));
    }
    call.print("For one command, with examples: help 'load'");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::Shell;

    #[test]
    fn every_example_runs() {
        let setup = "create 't', 'f', 'g', SPLITS => ['m'], MAX_FILESIZE => '5GB'
            load 't', 200, '{id}'
            create 'old', 'f'; disable 'old'; create_namespace 'ns'";
        // The tests of the binary run `report`, which writes a file.
        for command in COMMANDS.iter().filter(|command| command.name != "report") {
            for example in command.examples {
                assert!(example.starts_with(command.name), "{example}");
                let result =
                    Shell::default().run(&format!("{setup}\n{example}"), &mut String::new());
                result.unwrap_or_else(|error| panic!("{error}"));
            }
        }
    }
}
