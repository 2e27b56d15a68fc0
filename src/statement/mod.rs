//! HBase shell statements: the part of Ruby that people type there, and what HBase makes of it.
//!
//! [`Variables::parse`] turns text into [`Statement`]s, each a command with its argument values.
//! [`Create::read`] and [`admin`] give those that change a cluster their meaning.

mod admin;
mod attributes;
mod create;
mod cursor;
mod descriptor;
mod evaluate;
mod format;
mod methods;
mod render;
mod split_keys;
mod strings;
mod syntax;
mod tree;
mod value;

use std::ops::{Range, RangeInclusive};

pub use admin::{ADMIN_COMMANDS, admin};
pub use attributes::{check_sizes, set_family_attributes, set_table_attributes};
pub use create::{Create, CreateSplits, check_table_name, new_family};
pub use descriptor::{create_table, family_attributes, table_attributes};
pub use evaluate::Variables;
pub use render::{java_splits, ruby_key};
pub use split_keys::{SplitKeys, check_split_keys, splits_file};
pub use syntax::is_incomplete;
pub use value::{Kind, RubyString, Value};

use crate::base::Fault;

/// A command and its arguments. Every span counts from the start of the text that was parsed.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub command: String,
    /// Of the command's name.
    pub span: Range<usize>,
    pub arguments: Vec<Value>,
}

impl Statement {
    /// The one command in `text`; variables may be set before it.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut statements = Variables::default().parse(text)?.into_iter();
        match (statements.next(), statements.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => {
                Err(Fault::new("there is no command here", "write it as in the HBase shell"))
            }
            (_, Some(second)) => {
                let hint = "give one; a statement goes on to the next line after a comma";
                Err(Fault::new("this is a second command", hint).at(second.span))
            }
        }
    }

    /// The arguments, if there are as many as `usage` shows.
    pub fn expect(&self, count: RangeInclusive<usize>, usage: &str) -> Result<&[Value], Fault> {
        if count.contains(&self.arguments.len()) {
            return Ok(&self.arguments);
        }
        let message = format!("wrong number of arguments for `{}`", self.command);
        Err(Fault::new(message, format!("write it as: {usage}")).at(self.span.clone()))
    }
}

#[cfg(test)]
mod tests;
