//! Reads a command line by a table of flags. These tools' syntax (`-Os`, `-fshader-stage=x`, an
//! optional stage before a number, flags that apply to later files) is beyond a general parser.

use crate::compiler::options::Stage;
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// How a flag takes its value, and the value's name in the help.
#[derive(Clone, Copy)]
pub enum Takes {
    Nothing,
    /// The rest of the word.
    Joined(&'static str),
    /// The next word.
    Next(&'static str),
    /// The rest of the word, or the next word if there is no rest.
    Either(&'static str),
    /// Following words, which the action takes itself.
    Several(&'static str),
}

/// Changes the settings `S` for a flag; gives `None` if its value is not acceptable.
pub type Action<S> = fn(&mut S, &mut Words) -> Option<()>;

pub struct Flag<S> {
    /// Separated by spaces.
    names: &'static str,
    takes: Takes,
    /// What the flag does, or why it is refused.
    help: &'static str,
    action: Option<Action<S>>,
}

pub const fn flag<S>(
    names: &'static str,
    takes: Takes,
    help: &'static str,
    action: Action<S>,
) -> Flag<S> {
    Flag { names, takes, help, action: Some(action) }
}

/// A flag of the other tool that we know and do not have.
pub const fn refused<S>(names: &'static str, takes: Takes, why: &'static str) -> Flag<S> {
    Flag { names, takes, help: why, action: None }
}

/// The words that are left, and the value of the flag at hand.
pub struct Words<'a> {
    pub value: &'a str,
    rest: &'a [&'a str],
}

impl<'a> Words<'a> {
    /// Takes the next word if `read` accepts it.
    pub fn take_if<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let (word, rest) = self.rest.split_first()?;
        let taken = read(word)?;
        self.rest = rest;
        Some(taken)
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.take_if(Some)
    }

    pub fn number(&mut self) -> Option<u32> {
        self.take_if(number)
    }

    pub fn stage(&mut self) -> Option<Stage> {
        self.take_if(Stage::from_name)
    }

    /// A name, a set and a binding, if they come next.
    pub fn resource(&mut self) -> Option<(String, u32, u32)> {
        let [name, set, binding, rest @ ..] = self.rest else { return None };
        let resource = (name.to_string(), set.parse().ok()?, binding.parse().ok()?);
        self.rest = rest;
        Some(resource)
    }
}

/// In decimal, or in hexadecimal after `0x`.
pub fn number(word: &str) -> Option<u32> {
    word.strip_prefix("0x").map_or(word.parse(), |digits| u32::from_str_radix(digits, 16)).ok()
}

/// The body of an action that stores a value.
pub fn set<T>(place: &mut T, value: T) -> Option<()> {
    *place = value;
    Some(())
}

/// The body of an action that appends a value.
pub fn push<T>(list: &mut Vec<T>, value: T) -> Option<()> {
    list.push(value);
    Some(())
}

impl<S> Flag<S> {
    /// What is left of `word` after this flag's name.
    fn matches<'a>(&self, word: &'a str) -> Option<&'a str> {
        // A compilation database brings many thousands of words here, so this works on bytes.
        let names = self.names.as_bytes().split(|&byte| byte == b' ');
        // glslang takes its long flags in either case.
        let ignores_case = word.starts_with("--");
        let is_same = |(&a, b): (&u8, u8)| a == b || ignores_case && a.eq_ignore_ascii_case(&b);
        let is_prefix =
            |name: &&[u8]| name.len() <= word.len() && name.iter().zip(word.bytes()).all(is_same);
        let mut rests = names.filter(is_prefix).map(|name| &word[name.len()..]);
        match self.takes {
            Takes::Joined(_) => rests.find(|rest| !rest.is_empty()),
            Takes::Either(_) => rests.next(),
            _ => rests.find(|rest| rest.is_empty()),
        }
    }

    fn usage(&self) -> String {
        let names = self.names.replace(' ', ", ");
        match self.takes {
            Takes::Nothing => names,
            Takes::Joined(value) => names + value,
            Takes::Next(value) | Takes::Either(value) | Takes::Several(value) => {
                format!("{names} {value}")
            }
        }
    }
}

/// Applies `args` to `settings`. The first row that matches a word is its flag.
pub fn apply<S>(
    table: &[Flag<S>],
    args: &[&str],
    settings: &mut S,
    operand: fn(&mut S, &str),
) -> Result<(), String> {
    let mut words = Words { value: "", rest: args };
    while let Some(word) = words.word() {
        if !word.starts_with('-') || word == "-" {
            operand(settings, word);
            continue;
        }
        let found = table.iter().find_map(|flag| Some((flag, flag.matches(word)?)));
        let (flag, joined) = found.ok_or_else(|| format!("unknown argument: '{word}'"))?;
        let action =
            flag.action.ok_or_else(|| format!("'{word}' is not supported: {}", flag.help))?;
        let value = match flag.takes {
            Takes::Next(_) | Takes::Either(_) if joined.is_empty() => words.word(),
            _ => Some(joined),
        };
        words.value = value.ok_or_else(|| format!("argument to '{word}' is missing"))?;
        action(settings, &mut words).ok_or_else(|| match words.value {
            "" => format!("invalid arguments to '{word}'; it is used as {}", flag.usage()),
            value => format!("invalid value '{value}' in '{word}'; it is used as {}", flag.usage()),
        })?;
    }
    Ok(())
}

/// The `--help` text of a table.
pub fn help<S>(heading: &str, table: &[Flag<S>]) -> String {
    let mut text = format!("{heading}\n\nOptions:\n");
    for flag in table.iter().filter(|flag| flag.action.is_some()) {
        let usage = flag.usage();
        let gap = if usage.len() > 26 { format!("\n{:28}", "") } else { String::new() };
        let _ = writeln!(text, "  {usage:26}{gap}  {}", flag.help);
    }
    text + "  @FILE                       Read more arguments from FILE\n"
}

/// Reads a file that holds options, and notes it in `read`.
pub fn read_options(
    directory: &Path,
    name: &str,
    read: &mut Vec<PathBuf>,
) -> Result<String, String> {
    let path = directory.join(name);
    let text = std::fs::read_to_string(&path);
    read.push(path);
    text.map_err(|error| format!("cannot open input file: '{name}': {error}"))
}

/// Replaces each `@file` with the words in the file.
pub fn expand_response_files(
    directory: &Path,
    args: &[&str],
    read: &mut Vec<PathBuf>,
) -> Result<Vec<String>, String> {
    let mut words = Vec::new();
    for arg in args {
        let Some(name) = arg.strip_prefix('@') else {
            words.push(arg.to_string());
            continue;
        };
        let text = read_options(directory, name, read)?.replace('\r', "");
        words.extend(shlex::split(&text).ok_or_else(|| format!("'{name}' has an open quote"))?);
    }
    Ok(words)
}
