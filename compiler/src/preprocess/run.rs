//! The state of the preprocessor, and its walk through a file.

use super::define::Macros;
use super::trace::{FrameId, Record, Spot};
use super::{ExtensionState, Item, Pragmas, Preprocessed, Setup, cut, problems};
use crate::base::{Place, Problem, Severity, Symbols};
use crate::glsl::Extensions;
use crate::lex::{self, DIRECTIVES, Directive, DirectiveKind, Fault, Lexed, Token, TokenFilter};
use crate::options::{Profile, Stage, Version};
use crate::source::{Db, EntryId};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The most tokens that a unit may read from its files. Inactive groups do not count.
const MAX_SOURCE_TOKENS: usize = 4 << 20;

/// No more errors than this are reported of one source, and no more other problems.
pub const MAX_PROBLEMS: usize = 1000;

/// A token on its way to the output: bare, or with where it came from.
pub trait Carried: Copy {
    const TRACED: bool;

    fn new(token: Token, spot: Spot) -> Self;
    fn token(self) -> Token;
    /// Meaningless unless traced.
    fn spot(self) -> Spot;

    /// Another token from the same place.
    #[inline]
    fn with(self, token: Token) -> Self {
        Self::new(token, self.spot())
    }
}

impl Carried for Token {
    const TRACED: bool = false;

    #[inline]
    fn new(token: Token, _: Spot) -> Token {
        token
    }

    #[inline]
    fn token(self) -> Token {
        self
    }

    #[inline]
    fn spot(self) -> Spot {
        Spot::default()
    }
}

/// One inclusion of a file.
#[derive(Clone, Copy)]
pub struct Source<'db> {
    pub entry: EntryId,
    pub lexed: &'db Lexed,
    pub frame: FrameId,
}

/// A stretch of a file's tokens, read from the front.
#[derive(Clone, Copy, Default)]
pub struct Cursor<'db> {
    pub tokens: &'db [Token],
    /// Of the first token.
    pub spot: Spot,
}

impl<'db> Source<'db> {
    pub fn spot(&self, token: u32) -> Spot {
        Spot { frame: self.frame, token }
    }

    /// Equal for equal files, seldom for others, and quick to hash.
    pub fn outline(&self) -> (usize, &'db [Token]) {
        let tokens = &self.lexed.tokens;
        (tokens.len(), &tokens[..tokens.len().min(64)])
    }

    fn cursor(&self, start: u32, end: u32) -> Cursor<'db> {
        Cursor { tokens: &self.lexed.tokens[start as usize..end as usize], spot: self.spot(start) }
    }

    #[inline]
    pub fn operands(&self, directive: &Directive) -> Cursor<'db> {
        self.cursor(directive.first_operand(), directive.end)
    }
}

impl Cursor<'_> {
    #[inline]
    pub fn skip(&mut self, count: usize) {
        self.tokens = &self.tokens[count..];
        self.spot.token += count as u32;
    }

    #[inline]
    pub fn next<T: Carried>(&mut self) -> Option<T> {
        let next = T::new(*self.tokens.first()?, self.spot);
        self.skip(1);
        Some(next)
    }

    /// Appends the first `count` tokens to `out`.
    #[inline]
    pub fn copy<T: Carried>(&mut self, count: usize, out: &mut Vec<T>) {
        let (tokens, first) = (self.tokens[..count].iter().enumerate(), self.spot);
        out.extend(tokens.map(|(index, &token)| T::new(token, first.plus(index))));
        self.skip(count);
    }
}

pub struct Report {
    /// The number of tokens put out before it.
    pub offset: usize,
    pub spot: Option<Spot>,
    pub problem: Problem,
}

pub struct Preprocessor<'db, T> {
    pub db: &'db dyn Db,
    pub symbols: &'db Symbols,
    pub setup: &'db Setup,
    pub out: Vec<T>,
    /// The tokens that cannot simply be copied: names that may be macros, and keywords that are not
    /// yet known to be keywords here.
    pub notable: Box<TokenFilter>,
    pub macros: Macros<'db>,
    pub expansion: super::expand::State<T>,
    /// The word `defined`.
    pub defined: Token,
    pub version: Version,
    pub stage_pragma: Option<Stage>,
    pub pragmas: Pragmas,
    /// The offset of each `#pragma pack_matrix` in the output, and whether it says `row_major`.
    pub matrix_orders: Vec<(usize, bool)>,
    pub enabled: Extensions,
    pub warned: Extensions,
    pub requested: Extensions,
    /// The enabled and the warned extensions from each offset of the output on.
    pub extension_states: Vec<(usize, Extensions, Extensions)>,
    /// The files being read, the source first.
    pub open: Vec<EntryId>,
    /// Those with `#pragma once`, by their [`Source::outline`].
    pub once: FxHashMap<(usize, &'db [Token]), Vec<Source<'db>>>,
    pub probed: IndexSet<EntryId, FxBuildHasher>,
    pub source_tokens: usize,
    pub reports: Vec<Report>,
    /// Empty unless traced.
    pub record: Record,
    /// Set when nothing more is to be read.
    pub stopped: bool,
    /// The offset in the output from which text is missing.
    lost_at: Option<usize>,
    pub needs_trace: bool,
}

impl<'db, T: Carried> Preprocessor<'db, T> {
    pub fn new(db: &'db dyn Db, setup: &'db Setup) -> Self {
        let symbols = &db.store().types.symbols;
        let mut notable = TokenFilter::empty();
        notable.insert_keywords();
        notable.insert(Token::END_OF_MACRO);
        let defined = Token::word(symbols, "defined");
        if setup.hlsl.is_some() {
            notable.insert(defined);
        }
        Preprocessor {
            db,
            symbols,
            setup,
            out: Vec::new(),
            notable,
            macros: Macros::default(),
            expansion: Default::default(),
            defined,
            version: Version { number: 450, profile: Profile::Core },
            stage_pragma: None,
            pragmas: Pragmas::default(),
            matrix_orders: Vec::new(),
            enabled: Extensions::default(),
            warned: Extensions::default(),
            requested: Extensions::default(),
            extension_states: Vec::new(),
            open: Vec::new(),
            once: FxHashMap::default(),
            probed: Default::default(),
            source_tokens: 0,
            reports: Vec::new(),
            record: Record::default(),
            stopped: false,
            lost_at: None,
            needs_trace: false,
        }
    }

    pub fn run(&mut self) {
        let entry = self.setup.source;
        self.probed.insert(entry);
        let Some(source) = self.load(entry, None) else { return };
        let version_spot = (self.setup.hlsl.is_none()).then(|| self.read_version(source));
        // A shader that is permuted mostly has headers, and those have macros.
        self.macros.reserve(if self.setup.macros.is_empty() { 0 } else { 400 });
        self.enable_includes();
        for &entry in self.setup.macros.iter().chain(&self.setup.preamble) {
            if let Some(line) = self.load(entry, None) {
                self.read(line);
            }
        }
        self.read(source);
        if let Some(spot) = version_spot.filter(|_| self.lost_at.is_none()) {
            self.check_stage(spot);
        }
    }

    pub fn finish(self, tokens: &[Token]) -> Preprocessed<'db> {
        let tokens = self.intact(tokens);
        let (db, starts) = (
            self.db,
            cut::item_starts(&self.db.store().types.symbols, tokens, self.setup.hlsl.is_some()),
        );
        let items = starts.windows(2).map(|item| Item::of(db, &tokens[item[0]..item[1]]));
        let place = |offset: usize| {
            let item = starts.partition_point(|&start| start <= offset) - 1;
            Place { item: item as u32, token: (offset - starts[item]) as u32 }
        };
        let state =
            |&(offset, enabled, warned)| ExtensionState { from: place(offset), enabled, warned };
        let order = |&(offset, is_row_major)| {
            (starts.partition_point(|&start| start < offset) as u32, is_row_major)
        };
        // With what resolve and link keep for each unit.
        db.files().charge(3072 + 96 * starts.len());
        Preprocessed {
            items: items.collect(),
            version: self.version,
            stage: self.stage(),
            extension_states: self.extension_states.iter().map(state).collect(),
            requested: if self.setup.hlsl.is_some() {
                Extensions::default()
            } else {
                self.requested
            },
            pragmas: self.pragmas,
            matrix_orders: self.matrix_orders.iter().map(order).collect(),
            failed: self.reports.iter().any(|report| report.problem.is_error()),
            lost_from: self.lost_at.map(place),
            has_problems: !self.reports.is_empty(),
            probed: self.probed.into_iter().collect(),
        }
    }

    pub fn bare_tokens(&self) -> Vec<Token> {
        self.out.iter().map(|carried| carried.token()).collect()
    }

    /// The output up to where text was lost.
    pub fn intact<'a>(&self, tokens: &'a [Token]) -> &'a [Token] {
        self.lost_at.and_then(|end| tokens.get(..end)).unwrap_or(tokens)
    }

    pub fn stage(&self) -> Option<Stage> {
        self.setup.stage.or(self.stage_pragma).or(self.setup.default_stage)
    }

    pub fn spelling(&self, token: Token) -> &'db str {
        token.spelling(self.symbols)
    }

    #[cold]
    pub fn report(&mut self, spot: impl Into<Option<Spot>>, problem: Problem) {
        let is_full = self.reports.len() >= MAX_PROBLEMS;
        if self.stopped || (is_full && !problem.is_error()) {
            return;
        }
        self.reports.push(Report { offset: self.out.len(), spot: spot.into(), problem });
        if is_full {
            self.lose_text();
            self.stopped = true;
        }
    }

    /// Reports an error that does no harm, and so is a warning under the lenient option.
    #[cold]
    pub fn report_harmless(&mut self, spot: Spot, problem: Problem) {
        let severity = if self.setup.lenient { Severity::Warning } else { problem.severity };
        self.report(spot, Problem { severity, ..problem });
    }

    /// Reports a problem after which all others would only follow from it.
    #[cold]
    pub fn stop(&mut self, spot: impl Into<Option<Spot>>, problem: Problem) {
        self.report(spot, problem);
        self.lose_text();
        self.stopped = true;
    }

    /// Reports that the source is too large to be worth compiling even in part.
    #[cold]
    pub fn refuse(&mut self, spot: Spot, problem: Problem) {
        self.stop(spot, problem);
        self.lost_at = Some(0);
    }

    /// Notes that text is missing here, so that errors in what follows mean little.
    #[cold]
    pub fn lose_text(&mut self) {
        self.lost_at.get_or_insert(self.out.len());
    }

    /// Whether positions are known. If not, this run is given up for a traced one.
    pub fn require_trace(&mut self) -> bool {
        if !T::TRACED {
            (self.stopped, self.needs_trace) = (true, true);
        }
        T::TRACED
    }

    pub fn read(&mut self, source: Source<'db>) {
        let Lexed { tokens, directives, special_names, faults, .. } = source.lexed;
        special_names.iter().for_each(|&name| self.notable.insert(name));

        self.count_read(source.spot(0), special_names.len());
        self.out.reserve(tokens.len());
        self.macros.reserve(directives.len());
        self.open.push(source.entry);
        let (mut index, mut from) = (0, 0);
        while !self.stopped {
            let Some(directive) = directives.get(index) else {
                self.text(source.cursor(from, tokens.len() as u32));
                break;
            };
            if from < directive.start {
                self.text(source.cursor(from, directive.start));
            }
            self.count_read(
                source.spot(directive.start),
                (directive.end - directive.start) as usize,
            );
            let last = self.directive(source, index);
            let Some(directive) = directives.get(last) else {
                self.lose_text();
                break;
            };
            (index, from) = (last + 1, directive.end);
        }
        faults.iter().for_each(|&(token, fault)| self.fault(source, token, fault));
        self.open.pop();
    }

    #[inline]
    pub fn count_read(&mut self, spot: Spot, tokens: usize) {
        self.source_tokens += tokens;
        if self.source_tokens > MAX_SOURCE_TOKENS {
            self.refuse(spot, problems::source_too_long(MAX_SOURCE_TOKENS));
        }
    }

    /// Carries out a directive. Reading goes on after the one whose index it returns.
    #[inline]
    fn directive(&mut self, source: Source<'db>, mut index: usize) -> usize {
        use DirectiveKind::*;
        let directives = &source.lexed.directives;
        let directive = &directives[index];
        match directive.kind {
            If | Ifdef | Ifndef => {
                while directives.get(index).is_some_and(|next| !self.holds(source, next)) {
                    index = directives[index].next as usize;
                }
            }
            Elif | Else => {
                while directives.get(index).is_some_and(|next| next.kind != Endif) {
                    self.count_read(source.spot(directive.start), 1);
                    index = directives[index].next as usize;
                }
            }
            Endif | Empty => {}
            Define { .. } => self.define(source, directive),
            Undef => self.undefine(source, directive),
            Include => self.include(source, directive),
            Line => self.line(source, directive),
            Pragma => self.pragma(source, directive),
            Extension => self.extension(source, directive),
            Version { .. } => self.check_version_place(source, directive),
            Error => self.error(source, directive),
            Unknown => {
                let name = self.spelling(source.lexed.tokens[directive.start as usize + 1]);
                let known = DIRECTIVES.iter().map(|row| row.0);
                let problem = problems::unknown_directive(name).suggesting(name, known);
                self.report(source.spot(directive.start + 1), problem);
            }
        }
        index
    }

    #[cold]
    fn error(&mut self, source: Source, directive: &Directive) {
        let layout = lex::layout(self.db, self.db.files()[source.entry].file);
        let message = layout.excerpt(directive.first_operand()..directive.end);
        self.report(source.spot(directive.start + 1), problems::error_directive(message));
    }

    #[cold]
    fn fault(&mut self, source: Source, token: u32, fault: Fault) {
        let tokens = &source.lexed.tokens;
        let (spot, text) = (source.spot(token), self.spelling(tokens[token as usize]));
        match fault {
            Fault::OpenComment => {
                self.out.pop_if(|last| last.token() == Token::END);
                self.stop(spot, problems::unclosed_comment());
            }
            Fault::MissingEndif => {
                let line = if T::TRACED { self.record.line(self.db, spot) } else { 0 };
                self.report(source.spot(tokens.len() as u32), problems::missing_endif(text, line));
            }
            Fault::Unmatched => self.report(spot, problems::unmatched_directive(text)),
            Fault::AfterElse => self.report(spot, problems::after_else(text)),
            Fault::Trailing => self.report_harmless(spot, problems::trailing_tokens(text)),
        }
    }

    /// Reports what is left of a directive that should have ended.
    #[inline]
    pub fn expect_end(&mut self, rest: Cursor) {
        if let Some(&token) = rest.tokens.first() {
            self.report_harmless(rest.spot, problems::trailing_tokens(self.spelling(token)));
        }
    }

    /// Reports a directive that does not have the given form.
    #[cold]
    pub fn malformed(&mut self, source: Source, directive: &Directive, form: &str) {
        self.report(source.spot(directive.start + 1), problems::malformed_directive(form));
    }
}
