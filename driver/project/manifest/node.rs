//! TOML values that know their place in the file, so that every complaint can point there.

use crate::problem::{Place, Problem, Result};
use std::fmt::Display;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Clone, Copy)]
pub struct Node<'a> {
    file: &'a Place,
    value: &'a Spanned<DeValue<'a>>,
}

/// A key of a table.
pub struct Key<'a> {
    pub name: &'a str,
    pub place: Place,
}

fn place(file: &Place, span: Range<usize>) -> Place {
    Place { span, ..file.clone() }
}

/// Parses the text of `file`, and reads its top table with `read`.
pub fn read_file<T>(file: &Place, read: impl FnOnce(&mut Table) -> Result<T>) -> Result<T> {
    let table = DeTable::parse(&file.text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let mut problem = Problem::new("bad_toml", error.message());
        problem.0.help = likely_cause(&file.text, span.start);
        problem.at(Some(&place(file, span)))
    })?;
    Node { file, value: &Spanned::new(0..0, DeValue::Table(table.into_inner())) }.table(read)
}

/// What does not show, in the line that TOML stumbled over.
fn likely_cause(text: &str, offset: usize) -> Option<String> {
    let start = text.get(..offset)?.rfind('\n').map_or(0, |newline| newline + 1);
    text[start..].lines().next()?.chars().take_while(|&c| c != '#').find_map(|c| {
        let cause = match c {
            '\0' => "the file looks like UTF-16 without its byte order mark; save it as UTF-8",
            '\u{2018}'..='\u{201f}' => "this line has a curly quote; type `\"` in its place",
            '\u{a0}' | '\u{2000}'..='\u{200d}' | '\u{202f}' | '\u{3000}' | '\u{feff}' => {
                "this line has a non-breaking or invisible space; type it again"
            }
            '\\' => "between double quotes a backslash starts an escape; write paths with `/`",
            _ => return None,
        };
        Some(cause.to_owned())
    })
}

impl<'a> Node<'a> {
    pub fn place(self) -> Place {
        place(self.file, self.value.span())
    }

    pub fn problem(self, message: impl Display) -> Problem {
        Problem::new("bad_value", message).at(Some(&self.place()))
    }

    fn expected(self, what: &str) -> Problem {
        self.problem(format!("expected {what}, found this {}", self.value.get_ref().type_str()))
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn string(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("a string"))
    }

    /// A path, which may have been typed on Windows.
    pub fn path(self) -> Result<String> {
        match self.string()? {
            // As in "fx\tint.frag".
            text if text.contains(char::is_control) => {
                Err(self.problem("this path has a control character").help(
                    "between double quotes a backslash starts an escape; write `/` in its place",
                ))
            }
            text => Ok(text.replace('\\', "/")),
        }
    }

    pub fn boolean(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("`true` or `false`"))
    }

    pub fn integer(self) -> Result<i128> {
        let integer = self.value.get_ref().as_integer();
        let number = integer
            .and_then(|integer| i128::from_str_radix(integer.as_str(), integer.radix()).ok());
        number.ok_or_else(|| self.expected("an integer"))
    }

    /// A string that `read` accepts; `known` are offered if it does not.
    pub fn word<T>(
        self,
        what: &str,
        known: &[&str],
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T> {
        let word = self.string().map_err(|problem| problem.suggesting("", known))?;
        read(word)
            .ok_or_else(|| self.problem(format!("`{word}` is not {what}")).suggesting(word, known))
    }

    pub fn one_of<T: Copy>(self, what: &str, table: &[(&str, T)]) -> Result<T> {
        let known: Vec<_> = table.iter().map(|row| row.0).collect();
        self.word(what, &known, |word| Some(table.iter().find(|row| row.0 == word)?.1))
    }

    /// The value of a macro; none for `false`, which is "not defined".
    pub fn macro_value(self) -> Result<Option<String>> {
        match self.value.get_ref() {
            DeValue::Boolean(defined) => Ok(defined.then(|| "1".to_owned())),
            DeValue::Integer(_) => Ok(Some(self.integer()?.to_string())),
            DeValue::Float(number) => Ok(Some(number.as_str().to_owned())),
            DeValue::String(text) if text.contains(['\n', '\r', '\0']) => {
                Err(self.problem("a macro's value is one line"))
            }
            DeValue::String(text) => Ok(Some(text.to_string())),
            _ => Err(self.expected("a number, a string, `true` or `false`")),
        }
    }

    /// The items of an array. Any other value stands for an array of itself.
    pub fn each<T>(self, read: impl FnMut(Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        let items = match self.value.get_ref() {
            DeValue::Array(items) => &items[..],
            _ => std::slice::from_ref(self.value),
        };
        items.iter().map(|value| Node { value, ..self }).map(read).collect()
    }

    /// The pairs of a table whose keys the user chooses.
    pub fn pairs<T>(self, mut read: impl FnMut(Key<'a>, Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let pairs = table.iter().map(|(key, value)| {
            read(
                Key { name: key.get_ref(), place: place(self.file, key.span()) },
                Node { value, ..self },
            )
        });
        pairs.collect()
    }

    /// A table of fixed keys: those that `read` asks for.
    pub fn table<T>(self, read: impl FnOnce(&mut Table<'a>) -> Result<T>) -> Result<T> {
        let pairs = self.pairs(|key, node| Ok((key, node)))?;
        let mut table = Table { node: self, pairs, asked: Vec::new(), missing: None };
        let result = read(&mut table)?;
        if let Some((key, _)) = table.pairs.iter().find(|(key, _)| !table.asked.contains(&key.name))
        {
            let problem =
                Problem::new("unknown_key", format!("`{}` is not a key of this table", key.name));
            return Err(problem.at(Some(&key.place)).suggesting(key.name, &table.asked));
        }
        table.missing.map_or(Ok(result), Err)
    }
}

pub struct Table<'a> {
    node: Node<'a>,
    pairs: Vec<(Key<'a>, Node<'a>)>,
    asked: Vec<&'static str>,
    /// Said only if no key is unknown, since a misspelling is the likelier cause.
    missing: Option<Problem>,
}

impl<'a> Table<'a> {
    pub fn get<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(Node<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.asked.push(name);
        self.pairs.iter().find(|(key, _)| key.name == name).map(|&(_, node)| read(node)).transpose()
    }

    /// The items of an array that may be absent.
    pub fn list<T>(
        &mut self,
        name: &'static str,
        read: impl FnMut(Node<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.get(name, |node| node.each(read))?.unwrap_or_default())
    }

    pub fn require<T: Default>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(Node<'a>) -> Result<T>,
    ) -> Result<T> {
        let found = self.get(name, read)?;
        if found.is_none() {
            self.missing = Some(self.node.problem(format!("this table needs the key `{name}`")));
        }
        Ok(found.unwrap_or_default())
    }
}
