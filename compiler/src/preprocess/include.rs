//! `#include`.

use super::problems;
use super::run::{Carried, Preprocessor, Source};
use super::trace::{FrameId, Spot};
use crate::glsl::Extension::{ARB_shading_language_include, GOOGLE_include_directive};
use crate::lex::{self, Directive, Lexed};
use crate::source::{EntryId, FolderId, MAX_FILE_SIZE, Unreadable};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// How deeply includes may nest.
const MAX_INCLUDE_DEPTH: usize = 200;

impl<'db, T: Carried> Preprocessor<'db, T> {
    /// The tokens of a file, or a report of why there are none.
    pub fn load(&mut self, entry: EntryId, included_at: Option<Spot>) -> Option<Source<'db>> {
        let file = &self.db.files()[entry];
        let why = match lex::lex(self.db, file.file) {
            Ok(lexed) => return Some(self.enter(entry, lexed, included_at)),
            Err(Unreadable::Missing) => "there is no such file".to_owned(),
            Err(Unreadable::TooLarge) => format!("it is over {} MiB", MAX_FILE_SIZE >> 20),
            Err(Unreadable::Failed(why)) => why.clone(),
        };
        self.stop(included_at, problems::unreadable_file(file.typed.display(), why));
        None
    }

    fn enter(&mut self, entry: EntryId, lexed: &'db Lexed, from: Option<Spot>) -> Source<'db> {
        let frame = if T::TRACED { self.record.inclusion(entry, from) } else { FrameId::default() };
        Source { entry, lexed, frame }
    }

    pub fn include(&mut self, source: Source<'db>, directive: &Directive) {
        let mut operands = source.operands(directive);
        let spot = operands.spot;
        let written = operands.next().map_or("", |token| self.spelling(token));
        let between = |open, close| written.strip_prefix(open)?.strip_suffix(close);
        let Some(name) = between('"', '"').or(between('<', '>')) else {
            self.lose_text();
            return self.malformed(source, directive, "#include \"file\"` or `#include <file>");
        };
        self.expect_end(operands);
        if !self.enabled.contains_any(&[GOOGLE_include_directive, ARB_shading_language_include]) {
            let problem =
                problems::directive_needs_extension("`#include`", GOOGLE_include_directive);
            self.report_harmless(spot, problem);
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return self.refuse(spot, problems::includes_too_deep(MAX_INCLUDE_DEPTH));
        }
        let Some(entry) = self.find(spot, name, written.starts_with('"')) else {
            return self.lose_text();
        };
        if let Some(header) = self.load(entry, Some(spot)).filter(|header| !self.is_once(header)) {
            self.read(header);
        }
    }

    /// The header that the caller's includer or the search path gives, or a report.
    fn find(&mut self, spot: Spot, name: &str, is_quoted: bool) -> Option<EntryId> {
        let db = self.db;
        if let Some(answer) =
            db.view().and_then(|view| view.include(db, &self.open, name, is_quoted))
        {
            let entry =
                answer.map_err(|why| self.report(spot, problems::include_refused(name, why)));
            self.probed.extend(entry);
            return entry.ok();
        }
        // Windows takes either slash, so a shader written there may have backslashes.
        let name =
            if name.contains('\\') { name.replace('\\', "/").into() } else { Cow::from(name) };
        let folders = self.search_path(is_quoted);
        let entry = folders.iter().find_map(|&folder| self.probe(folder, &name));
        if entry.is_none() {
            self.missing_include(spot, &name, &folders);
        }
        entry
    }

    fn search_path(&self, is_quoted: bool) -> SmallVec<FolderId, 8> {
        let includers = match (is_quoted, self.setup.glslang_includes) {
            (false, _) => 0,
            (true, false) => 1,
            (true, true) => self.open.len(),
        };
        let beside = self.open.iter().rev().take(includers);
        let beside = beside.map(|&entry| self.db.files()[entry].folder);
        beside.chain(self.setup.include_paths.iter().copied()).collect()
    }

    fn probe(&mut self, folder: FolderId, name: &str) -> Option<EntryId> {
        let files = self.db.files();
        let entry = files.open(self.db, folder, Path::new(name));
        self.probed.insert(entry);
        (!matches!(lex::lex(self.db, files[entry].file), Err(Unreadable::Missing))).then_some(entry)
    }

    /// Whether the file has been read with a `#pragma once`, by this path or another.
    fn is_once(&self, header: &Source<'db>) -> bool {
        let files = self.db.files();
        let real = |source: &Source| {
            files[source.entry].resolved.as_ref().map(|path| files.system(self.db).canonical(path))
        };
        self.once.get(&header.outline()).into_iter().flatten().any(|seen| {
            std::ptr::eq(seen.lexed, header.lexed)
                || (seen.lexed == header.lexed && real(seen) == real(header))
        })
    }

    #[cold]
    fn missing_include(&mut self, spot: Spot, name: &str, folders: &[FolderId]) {
        let (db, files) = (self.db, self.db.files());
        let tried = folders.iter().map(|&folder| &files[files.open(db, folder, Path::new(name))]);
        let notes = tried.clone().map(|entry| format!("looked for {}", entry.typed.display()));
        let mut problem = problems::include_not_found(name).with_notes(notes);
        if T::TRACED {
            let mut paths = tried.filter_map(|entry| entry.resolved.as_deref());
            let parts = Path::new(name).components().count();
            problem = problem.with_help(paths.find_map(|path| self.other_case(path, parts)).map(
                |path| format!("{} differs only in letter case, which counts here", path.display()),
            ));
        }
        self.report(spot, problem);
    }

    /// A path that exists and differs from this one only in the case of its last `parts`.
    fn other_case(&self, path: &Path, parts: usize) -> Option<PathBuf> {
        let folder = match parts {
            0 => return Some(path.to_owned()),
            _ if path.ends_with("..") => return Some(path.to_owned()),
            _ => self.other_case(path.parent()?, parts - 1)?,
        };
        let names = self.db.files().system(self.db).list(&folder);
        let mut names = names.iter().filter_map(|name| name.file_name());
        let wanted = path.file_name()?;
        Some(folder.join(names.find(|name| name.eq_ignore_ascii_case(wanted))?))
    }
}
