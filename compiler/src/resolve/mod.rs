//! Finds what each item of a source refers to, and has it typed.
//!
//! A [`Definition`] is an item with the declarations of the names in it and the state that changes
//! its meaning. It holds nothing else of the unit, which is what lets permutations share it.

mod glsl;
mod hlsl;
mod problems;
mod requirements;
mod scope;

use crate::base::{Place, Problem, Symbol, TokenIndex};
use crate::glsl::Extensions;
use crate::options::{LanguageOptions, Options, Target};
use crate::parse::parse;
use crate::preprocess::{Input, Item, preprocess};
use crate::source::Db;
use crate::tree::{Binding, Pipeline};
use crate::typing::glsl::{Dialect, Modes};
use crate::typing::{self, Typed};
use scope::{Explain, GlobalScope};

/// The options that typing reads.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Language<'db> {
    #[returns(copy)]
    pub target: Target,
    pub options: LanguageOptions,
    /// The name of the entry point, where typing needs it.
    #[returns(copy)]
    entry: Option<Symbol>,
}

impl<'db> Language<'db> {
    pub fn of(db: &'db dyn Db, options: &Options) -> Self {
        let entry = options.interface.source_entry_point.as_deref().unwrap_or("main");
        let entry = options.language.hlsl.map(|_| db.store().types.symbols.intern(entry));
        Language::new(db, options.target, &options.language, entry)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Context {
    Glsl(Box<typing::glsl::Context>),
    Hlsl(typing::hlsl::Context),
}

#[salsa::interned(debug, revisions = usize::MAX)]
pub struct SharedContext<'db> {
    context: Context,
}

#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Definition<'db> {
    #[returns(copy)]
    pub item: Item<'db>,
    visible: Vec<(Symbol, Binding)>,
    #[returns(copy)]
    context: SharedContext<'db>,
}

#[salsa::tracked]
pub fn typed<'db>(db: &'db dyn Db, definition: Definition<'db>) -> Typed {
    let (item, visible) = (definition.item(db), definition.visible(db));
    let typed = match definition.context(db).context(db) {
        Context::Glsl(context) => {
            typing::glsl::check(db.store(), parse(db, item), visible, context)
        }
        Context::Hlsl(context) => hlsl::check(db, item, visible, context),
    };
    db.files().charge(768 + size_of_val(&visible[..]) + 80 * typed.body.exprs.len());
    typed
}

/// One source, resolved.
#[derive(Debug, PartialEq, salsa::SalsaValue)]
pub struct Resolved<'db> {
    /// Each with the index of its item.
    pub definitions: Vec<(u32, Definition<'db>)>,
    /// The language and version of `OpSource`.
    pub source: [u32; 2],
    /// What the entry point says of the stage, in a language that has no modes.
    pub pipeline: Option<Pipeline>,
    /// As they stand at the end.
    pub dialect: Dialect,
    pub modes: Modes,
    pub extensions: Extensions,
    /// Those of parsing and typing too.
    pub problems: Vec<(Place, Problem)>,
}

/// The source must have a stage.
#[salsa::tracked]
pub fn resolve<'db>(db: &'db dyn Db, input: Input<'db>, language: Language<'db>) -> Resolved<'db> {
    let source = preprocess(db, input);
    let walk = Walk {
        db,
        scope: GlobalScope::new(db.store(), source.items.len()),
        definitions: Vec::with_capacity(source.items.len()),
        problems: Vec::new(),
    };
    match language.options(db).hlsl {
        None => glsl::resolve(walk, source, language),
        Some(options) => hlsl::resolve(walk, source, language, options),
    }
}

/// What the walk over the items is in every language.
struct Walk<'db> {
    db: &'db dyn Db,
    scope: GlobalScope<'db>,
    definitions: Vec<(u32, Definition<'db>)>,
    problems: Vec<(Place, Problem)>,
}

impl<'db> Walk<'db> {
    fn report(&mut self, item: u32, problems: &[(TokenIndex, Problem)]) {
        self.problems.extend(
            problems
                .iter()
                .map(|(token, problem)| (Place { item, token: *token }, problem.clone())),
        );
    }

    /// Has a definition typed, with the declarations that the scope shows, and declares its names.
    /// `explain` adds what the language knows of a name that is not declared.
    #[inline]
    fn define(
        &mut self,
        index: u32,
        item: Item<'db>,
        context: SharedContext<'db>,
        explain: &Explain,
    ) -> &'db Typed {
        let definition = Definition::new(self.db, item, self.scope.shown(), context);
        let typed = typed(self.db, definition);
        for (token, problem) in &typed.problems {
            let problem = self.scope.complete(typed, *token, problem, explain);
            self.problems.push((Place { item: index, token: *token }, problem));
        }
        self.scope.declare(typed);
        self.definitions.push((index, definition));
        typed
    }
}
