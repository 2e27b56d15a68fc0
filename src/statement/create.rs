//! `create`, as the shell's `admin.rb` reads it.

use super::{
    Kind, SplitKeys, Statement, Value, set_family_attributes, set_table_attributes, split_keys,
};
use crate::base::{Fault, limits};
use crate::cluster::{FamilyDescriptor, TableDescriptor};
use crate::key::SplitAlgorithm;

#[derive(Clone, Debug, PartialEq)]
pub struct Create {
    pub descriptor: TableDescriptor,
    pub splits: CreateSplits,
    /// Where HBase reads the statement otherwise than it looks; each hint is the fix.
    pub traps: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CreateSplits {
    /// Sorted, distinct and not empty.
    Keys(Vec<Vec<u8>>),
    /// The path of a SPLITS_FILE, whose text goes to [`splits_file`](super::splits_file).
    File(Value),
}

/// Each option's name, with the hash that holds it.
type SplitOptions<'a> = Vec<(&'static str, &'a Value)>;

impl Create {
    /// Sizes are checked apart, by [`check_sizes`](super::check_sizes), which needs the site's too.
    pub fn read(statement: &Statement) -> Result<Self, Fault> {
        let (mut create, split_options) = Self::read_attributes(statement)?;
        create.choose_splits(&split_options)?;
        Ok(create)
    }

    /// With no split keys. The options that would give them are left unread.
    pub fn read_attributes(statement: &Statement) -> Result<(Self, SplitOptions<'_>), Fault> {
        const USAGE: &str = "create 't', 'f', SPLITS => ['a', 'b']";
        let arguments = statement.expect(1..=usize::MAX, USAGE)?;
        let name = arguments[0].string()?.to_java();
        check_table_name(&name).map_err(|fault| fault.at(arguments[0].span.clone()))?;
        let descriptor = TableDescriptor { families: Vec::new(), ..TableDescriptor::new(name) };
        let mut create =
            Self { descriptor, splits: CreateSplits::Keys(Vec::new()), traps: Vec::new() };
        let mut split_options = Vec::new();
        for argument in arguments[1..].iter().flat_map(Value::flatten) {
            match (&argument.kind, argument.get("NAME")) {
                (Kind::Nil, _) => {}
                (Kind::Hash(_), None) => {
                    create.traps.extend(set_table_attributes(&mut create.descriptor, argument)?);
                    check_table_options(argument)?;
                    // The last is the one that counts.
                    let options = ["NUMREGIONS", "SPLITALGO", "SPLITS", "SPLITS_FILE"];
                    let given = options.into_iter().filter(|name| argument.get(name).is_some());
                    split_options.extend(given.map(|name| (name, argument)));
                }
                (_, name) => create.add_family(name.unwrap_or(argument), name.map(|_| argument))?,
            }
        }
        if create.descriptor.families.is_empty() {
            let fault = Fault::new(
                "the table has no column family",
                format!("name one: {USAGE}, or {{NAME => 'f'}}"),
            );
            return Err(fault.at(statement.span.clone()));
        }
        Ok((create, split_options))
    }

    fn add_family(&mut self, name: &Value, attributes: Option<&Value>) -> Result<(), Fault> {
        let (new, families) = (new_family(name)?, &mut self.descriptor.families);
        let known = families.iter().position(|known| known.name == new.name);
        let place = known.unwrap_or(families.len());
        if known.is_some() {
            let outcome = if attributes.is_some() { "joins the two" } else { "keeps the last" };
            let message = format!("the family `{}` is given twice, and HBase {outcome}", new.name);
            self.traps.push(name.fault(message, "give all its attributes in one hash"));
        } else {
            families.push(new.clone());
        }
        match attributes {
            Some(hash) => self.traps.extend(set_family_attributes(&mut families[place], hash)?),
            None => families[place] = new,
        }
        Ok(())
    }

    fn choose_splits(&mut self, options: &[(&str, &Value)]) -> Result<(), Fault> {
        let Some(&(chosen, hash)) = options.last() else { return Ok(()) };
        let is_algorithm = |name| matches!(name, "NUMREGIONS" | "SPLITALGO");
        let counts = |name, other: &Value| {
            std::ptr::eq(other, hash)
                && (name == chosen || is_algorithm(name) && is_algorithm(chosen))
        };
        if let Some((name, other)) = options.iter().find(|(name, other)| !counts(name, other)) {
            let message = format!("HBase ignores {name} here: {chosen} overrides it");
            self.traps.push(other.fault(message, "give the split keys in one way only"));
        }
        self.splits = match (hash.get("SPLITS_FILE"), hash.get("SPLITS")) {
            (Some(path), _) => CreateSplits::File(path.clone()),
            (None, Some(list)) => {
                let typed = list.array()?.iter().map(|key| Ok((key.string()?, key.span.clone())));
                let read = split_keys::read(&typed.collect::<Result<Vec<_>, Fault>>()?);
                let SplitKeys { keys, traps } =
                    read.map_err(|fault| fault.at(list.span.clone()))?;
                self.traps.extend(traps);
                CreateSplits::Keys(keys)
            }
            (None, None) => CreateSplits::Keys(split_by_algorithm(hash)?),
        };
        Ok(())
    }
}

/// Refuses what HBase refuses even where a later hash overrides it.
fn check_table_options(hash: &Value) -> Result<(), Fault> {
    if let Some(method) = hash.get("METHOD")
        && method.text()? != "table_att"
    {
        return Err(method.fault("`create` has no such METHOD", "leave METHOD out"));
    }
    let has = |name| hash.get(name).is_some();
    if !has("SPLITS") && !has("SPLITS_FILE") && (has("NUMREGIONS") || has("SPLITALGO")) {
        split_by_algorithm(hash)?;
    }
    Ok(())
}

fn split_by_algorithm(hash: &Value) -> Result<Vec<Vec<u8>>, Fault> {
    let Some((regions, name)) = hash.get("NUMREGIONS").zip(hash.get("SPLITALGO")) else {
        let hint = "give both in one hash: {NUMREGIONS => 10, SPLITALGO => 'HexStringSplit'}";
        return Err(hash.fault("NUMREGIONS and SPLITALGO need each other", hint));
    };
    name.check_quoted()?;
    let text = name.text()?;
    let algorithm: SplitAlgorithm =
        text.parse().map_err(|fault: Fault| fault.at(name.span.clone()))?;
    let bare = text.strip_prefix("org.apache.hadoop.hbase.util.RegionSplitter$").unwrap_or(&text);
    if bare != algorithm.class() {
        let message = format!("HBase knows no split algorithm `{text}`");
        return Err(name.fault(message, format!("write exactly '{}'", algorithm.class())));
    }
    let count = regions.integer()?.clamp(0, u64::MAX.into()) as u64;
    let keys =
        limits::REGIONS.check(count).and_then(|count| algorithm.split(count as usize, None, None));
    keys.map_err(|fault| fault.at(regions.span.clone()))
}

/// A family with this name and HBase's defaults.
pub fn new_family(name: &Value) -> Result<FamilyDescriptor, Fault> {
    let text = name.string()?.to_java();
    let is_illegal = |c: char| c.is_control() || ":\\/".contains(c);
    let is_reserved = text.starts_with('.') || text == "recovered.edits";
    if !(1..=127).contains(&text.len()) || is_reserved || text.contains(is_illegal) {
        let hint = "use a short name without `:`, `/` or `\\`, such as 'f'";
        return Err(name.fault(format!("`{text}` cannot name a column family"), hint));
    }
    Ok(FamilyDescriptor::new(text))
}

/// Refuses what `TableName.valueOf` refuses.
pub fn check_table_name(name: &str) -> Result<(), Fault> {
    let is_legal = |part: &str| {
        part.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && part.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
    };
    if name.rsplit(':').next() == Some("zookeeper") {
        return Err(Fault::new("HBase keeps the name `zookeeper` for itself", "choose another"));
    }
    if name.splitn(2, ':').all(is_legal) {
        return Ok(());
    }
    let hint = "use letters, digits, `_`, `-` and `.`, after `namespace:` if there is one";
    Err(Fault::new(format!("`{name}` cannot name a table"), hint))
}
