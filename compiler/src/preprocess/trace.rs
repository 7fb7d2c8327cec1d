//! Where the tokens of a unit come from: files, `#line` directives, includes and macros.

use super::run::{Carried, MAX_PROBLEMS, Preprocessor, Report};
use super::{Positions, TokenPosition, cut};
use crate::base::{Place, Problem};
use crate::diagnostic::{Diagnostic, Location};
use crate::lex::{self, Cursor, Layout, Token};
use crate::options::Version;
use crate::source::{Db, EntryId};
use indexmap::IndexMap;
use std::borrow::Cow;
use std::sync::Arc;

/// A diagnostic shows no more than this many macros or includes.
const MAX_SHOWN_STEPS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameId(u32);

/// A token of a file, in one inclusion of that file or one expansion of a macro defined there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub frame: FrameId,
    pub token: u32,
}

impl Spot {
    #[inline]
    pub fn plus(self, tokens: usize) -> Spot {
        Spot { token: self.token + tokens as u32, ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Traced {
    pub token: Token,
    pub spot: Spot,
}

impl Carried for Traced {
    const TRACED: bool = true;

    fn new(token: Token, spot: Spot) -> Traced {
        Traced { token, spot }
    }

    fn token(self) -> Token {
        self.token
    }

    fn spot(self) -> Spot {
        self.spot
    }
}

struct Frame {
    entry: EntryId,
    kind: FrameKind,
}

enum FrameKind {
    Inclusion {
        from: Option<Spot>,
        marks: Vec<LineMark>,
    },
    /// `site` is where the outermost macro was called.
    Expansion {
        name: Token,
        call: Spot,
        site: Spot,
    },
}

/// What a `#line` directive says of the tokens after its last one.
struct LineMark {
    after: u32,
    shift: i64,
    rename: Option<Rename>,
}

fn shifted(line: u32, mark: Option<&LineMark>) -> u32 {
    mark.map_or(line, |mark| (i64::from(line) + mark.shift).clamp(0, i32::MAX.into()) as u32)
}

#[derive(Clone)]
pub enum Rename {
    Number(u32),
    Name(Arc<str>),
}

/// What a traced run notes besides its tokens.
#[derive(Default)]
pub struct Record {
    frames: Vec<Frame>,
    /// The directives that stay in the text: the offset in the output, the `#` and the end.
    pub kept: Vec<(usize, Spot, u32)>,
}

impl Record {
    fn add(&mut self, entry: EntryId, kind: FrameKind) -> FrameId {
        self.frames.push(Frame { entry, kind });
        FrameId(self.frames.len() as u32 - 1)
    }

    pub fn inclusion(&mut self, entry: EntryId, from: Option<Spot>) -> FrameId {
        self.add(entry, FrameKind::Inclusion { from, marks: Vec::new() })
    }

    pub fn expansion(&mut self, entry: EntryId, name: Token, call: Spot) -> FrameId {
        self.add(entry, FrameKind::Expansion { name, call, site: self.site(call) })
    }

    /// Gives a number to the line after that of `last`.
    pub fn renumber(&mut self, db: &dyn Db, last: Spot, next_line: i64, rename: Option<Rename>) {
        let shift = next_line - 1 - i64::from(self.layout(db, last).line(last.token));
        if let FrameKind::Inclusion { marks, .. } = &mut self.frames[last.frame.0 as usize].kind {
            let rename = rename.or_else(|| marks.last()?.rename.clone());
            marks.push(LineMark { after: last.token, shift, rename });
        }
    }

    fn frame(&self, spot: Spot) -> &Frame {
        &self.frames[spot.frame.0 as usize]
    }

    pub fn layout<'db>(&self, db: &'db dyn Db, spot: Spot) -> &'db Layout {
        lex::layout(db, db.files()[self.frame(spot).entry].file)
    }

    /// The token in running text that a token is, or that it was expanded from.
    pub fn site(&self, spot: Spot) -> Spot {
        match self.frame(spot).kind {
            FrameKind::Expansion { site, .. } => site,
            FrameKind::Inclusion { .. } => spot,
        }
    }

    fn mark(&self, spot: Spot) -> Option<&LineMark> {
        let FrameKind::Inclusion { marks, .. } = &self.frame(spot).kind else { return None };
        marks[..marks.partition_point(|mark| mark.after < spot.token)].last()
    }

    /// The line of a token's site.
    pub fn line(&self, db: &dyn Db, spot: Spot) -> u32 {
        let site = self.site(spot);
        shifted(self.layout(db, site).line(site.token), self.mark(site))
    }

    /// The column of a token's site.
    pub fn column(&self, db: &dyn Db, spot: Spot) -> u32 {
        let site = self.site(spot);
        self.layout(db, site).line_and_column(site.token, &mut Cursor::default()).1
    }

    fn renamed(&self, spot: Spot) -> Option<&Arc<str>> {
        if let Rename::Name(name) = self.mark(spot)?.rename.as_ref()? { Some(name) } else { None }
    }

    pub fn source_number(&self, spot: Spot) -> Option<u32> {
        let rename = self.mark(self.site(spot))?.rename.as_ref()?;
        if let Rename::Number(number) = rename { Some(*number) } else { None }
    }

    pub fn file_name<'a>(&'a self, db: &'a dyn Db, spot: Spot) -> Cow<'a, str> {
        let site = self.site(spot);
        match self.renamed(site) {
            Some(name) => Cow::Borrowed(name),
            None => db.files()[self.frame(site).entry].typed.to_string_lossy(),
        }
    }

    pub fn has_space_before(&self, db: &dyn Db, spot: Spot) -> bool {
        self.layout(db, spot).has_space_before(spot.token)
    }

    fn location(&self, db: &dyn Db, spot: Spot) -> Location {
        let layout = self.layout(db, spot);
        let (line, column) = layout.line_and_column(spot.token, &mut Cursor::default());
        Location {
            path: db.files()[self.frame(spot).entry].typed.clone(),
            renamed: self.renamed(spot).cloned(),
            line: shifted(line, self.mark(spot)),
            column,
            text: layout.text.clone(),
            span: layout.span(spot.token),
        }
    }
}

/// The output of the preprocessor, with its origins.
pub struct Trace<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) version: Version,
    pub(super) tokens: Vec<Traced>,
    pub(super) record: Record,
    item_starts: Vec<usize>,
    reports: Vec<Report>,
}

impl<'db> Trace<'db> {
    pub(super) fn new(run: Preprocessor<'db, Traced>) -> Self {
        let item_starts = cut::item_starts(
            &run.db.store().types.symbols,
            run.intact(&run.bare_tokens()),
            run.setup.hlsl.is_some(),
        );
        let Preprocessor { db, version, out: tokens, record, reports, .. } = run;
        Trace { db, version, tokens, record, item_starts, reports }
    }

    /// Locates the problems of later stages and adds the preprocessor's, in the order of the source.
    pub fn diagnostics(&self, later: impl Iterator<Item = (Place, Problem)>) -> Vec<Diagnostic> {
        let own = self.reports.iter().map(|own| (own.offset, own.spot, own.problem.clone()));
        let later = later.map(|(place, problem)| {
            let offset = self.offset(place);
            (offset, self.tokens.get(offset).map(|traced| traced.spot), problem)
        });
        let mut all: Vec<_> = own.chain(later).collect();
        all.sort_by_key(|&(offset, ..)| offset);
        // The parser goes on from a token that it did not expect, which may be a wrong guess.
        all.dedup_by(|next, first| {
            next == first || (next.0 == first.0 && first.2.code == "syntax")
        });
        let mut counts = [0; 2];
        all.retain(|(.., problem)| {
            let count = &mut counts[usize::from(problem.is_error())];
            *count += 1;
            *count <= MAX_PROBLEMS
        });
        all.into_iter().map(|(_, spot, problem)| self.locate(spot, problem)).collect()
    }

    /// A place past the end of its item is its last token.
    fn offset(&self, place: Place) -> usize {
        match self.item_starts.get(place.item as usize..) {
            Some([start, end, ..]) => (start + place.token as usize).min(end - 1),
            _ => self.tokens.len().saturating_sub(1),
        }
    }

    fn locate(&self, spot: Option<Spot>, problem: Problem) -> Diagnostic {
        let (db, record) = (self.db, &self.record);
        let mut diagnostic = Diagnostic::from(problem);
        let Some(mut spot) = spot else { return diagnostic };
        let mut site = record.site(spot);
        diagnostic.location = Some(record.location(db, site));
        while diagnostic.expansions.len() < MAX_SHOWN_STEPS
            && let FrameKind::Expansion { name, call, .. } = record.frame(spot).kind
        {
            let name = name.spelling(&db.store().types.symbols).to_owned();
            diagnostic.expansions.insert(0, (name, record.location(db, spot)));
            spot = call;
        }
        while diagnostic.included_from.len() < MAX_SHOWN_STEPS
            && let FrameKind::Inclusion { from: Some(from), .. } = record.frame(site).kind
        {
            diagnostic.included_from.push(record.location(db, from));
            site = from;
        }
        diagnostic
    }

    pub(super) fn positions(&self) -> Positions {
        let (db, record) = (self.db, &self.record);
        let mut files = IndexMap::new();
        let mut file_of = |site: Spot| {
            let name = db.store().types.symbols.intern(&record.file_name(db, site));
            let layout = record.layout(db, site);
            // A file that only `#line` names has no text.
            let text = || record.renamed(site).map_or(layout.text.clone(), |_| Arc::default());
            files.entry(name).or_insert_with(text);
            (name, layout)
        };
        if record.frames.is_empty() {
            return Positions::default();
        }
        let (mut stretch, mut cursor) = ((FrameId(0), None), Cursor::default());
        let (mut file, mut layout) = file_of(Spot::default());
        let mut position = |traced: &Traced| {
            let site = record.site(traced.spot);
            let mark = record.mark(site);
            let own = (site.frame, mark.map(|mark| mark.after));
            if stretch != own {
                (stretch, cursor, (file, layout)) = (own, Cursor::default(), file_of(site));
            }
            let (line, column) = layout.line_and_column(site.token, &mut cursor);
            TokenPosition { file, line: shifted(line, mark), column }
        };
        let items = self.item_starts.windows(2).map(|item| &self.tokens[item[0]..item[1]]);
        let items = items.map(|item| item.iter().map(&mut position).collect()).collect();
        Positions { files: files.into_iter().collect(), items }
    }
}
