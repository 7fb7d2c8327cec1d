//! The table of a file's directives, through which the preprocessor jumps over inactive groups.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Directive {
    pub kind: DirectiveKind,
    /// Its tokens, from the `#` on.
    pub start: u32,
    pub end: u32,
    /// For a directive that opens a group, the one that closes it: past the table if none does.
    pub next: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DirectiveKind {
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
    Define {
        /// Whether anything follows the name with no space between.
        adjoining: bool,
        /// Whether it has a `#` or `##`.
        operators: bool,
        /// Whether the name is spelled like none of the reserved ones.
        ordinary: bool,
    },
    Undef,
    Include,
    Line,
    Pragma,
    Extension,
    Version {
        /// ESSL allows not even a comment before it. Never set for other profiles, so that a
        /// comment there changes nothing.
        late_for_es: bool,
    },
    Error,
    /// A lone `#`, or a directive that is listed as a [`Fault`].
    Empty,
    Unknown,
}

/// What is wrong with a file whichever of its groups are active.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    OpenComment,
    MissingEndif,
    /// An `#elif`, `#else` or `#endif` with no `#if`.
    Unmatched,
    AfterElse,
    /// Tokens after `#else` or `#endif`.
    Trailing,
}

pub const DIRECTIVES: [(&str, DirectiveKind); 14] = [
    ("define", DirectiveKind::Define { adjoining: false, operators: false, ordinary: false }),
    ("if", DirectiveKind::If),
    ("endif", DirectiveKind::Endif),
    ("ifdef", DirectiveKind::Ifdef),
    ("ifndef", DirectiveKind::Ifndef),
    ("elif", DirectiveKind::Elif),
    ("else", DirectiveKind::Else),
    ("undef", DirectiveKind::Undef),
    ("include", DirectiveKind::Include),
    ("line", DirectiveKind::Line),
    ("pragma", DirectiveKind::Pragma),
    ("extension", DirectiveKind::Extension),
    ("version", DirectiveKind::Version { late_for_es: false }),
    ("error", DirectiveKind::Error),
];

impl DirectiveKind {
    pub(super) fn named(name: &str) -> DirectiveKind {
        DIRECTIVES.iter().find(|row| row.0 == name).map_or(DirectiveKind::Unknown, |row| row.1)
    }
}

impl Directive {
    /// The index of the first token after the directive's name.
    #[inline]
    pub fn first_operand(&self) -> u32 {
        self.end.min(self.start + 2)
    }
}

/// Sets [`Directive::next`], and lists the conditionals that do not nest, each with a token.
pub(super) fn link_groups(directives: &mut [Directive], faults: &mut Vec<(u32, Fault)>) {
    use DirectiveKind::*;
    // For each open conditional, its first directive and its latest.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for index in 0..directives.len() {
        let Directive { kind, start, end, .. } = directives[index];
        if matches!(kind, Else | Endif) && end > start + 2 {
            faults.push((start + 2, Fault::Trailing));
        }
        let fault = match (kind, open.last_mut()) {
            (If | Ifdef | Ifndef, _) => {
                open.push((index, index));
                continue;
            }
            (Elif | Else | Endif, None) => Fault::Unmatched,
            (Elif | Else, Some((_, last))) if directives[*last].kind == Else => Fault::AfterElse,
            (Elif | Else | Endif, Some((_, last))) => {
                directives[std::mem::replace(last, index)].next = index as u32;
                open.pop_if(|_| kind == Endif);
                continue;
            }
            _ => continue,
        };
        faults.push((start + 1, fault));
        directives[index].kind = Empty;
    }
    faults
        .extend(open.iter().map(|&(first, _)| (directives[first].start + 1, Fault::MissingEndif)));
}
