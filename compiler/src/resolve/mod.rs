//! Finds what each item of a source refers to, and has it typed.
//!
//! A [`Definition`] is an item with the declarations of the names in it and the state that changes
//! its meaning. It holds nothing else of the unit, which is what lets permutations share it.

mod problems;
mod requirements;
mod scope;

use crate::base::{Place, Problem, Symbol};
use crate::glsl::Extensions;
use crate::options::{LanguageOptions, Stage, Target};
use crate::parse::parse;
use crate::preprocess::{Input, Item, Preprocessed, preprocess};
use crate::source::Db;
use crate::tree::Binding;
use crate::typing::Typed;
use crate::typing::glsl::{self, Context, Defaults, Dialect, Modes};
use requirements::Availability;
use scope::GlobalScope;

/// The options that typing reads.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Language<'db> {
    #[returns(copy)]
    pub target: Target,
    pub options: LanguageOptions,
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
    let syntax = parse(db, definition.item(db));
    glsl::check(db.store(), syntax, definition.visible(db), definition.context(db).context(db))
}

/// One source, resolved.
#[derive(Debug, PartialEq, salsa::SalsaValue)]
pub struct Resolved<'db> {
    /// One for each item.
    pub definitions: Vec<Definition<'db>>,
    /// As they stand at the end.
    pub dialect: Dialect,
    pub modes: Modes,
    pub extensions: Extensions,
    /// Those of parsing and typing too.
    pub problems: Vec<(Place, Problem)>,
}

/// The state between two items. Its interned forms are made only when it has changed.
struct State<'db> {
    stage: Stage,
    context: Context,
    modes: Modes,
    /// Without the stage, and with it.
    shared: [Option<SharedContext<'db>>; 2],
}

impl<'db> State<'db> {
    fn shared(&mut self, db: &'db dyn Db, sees_stage: bool) -> SharedContext<'db> {
        *self.shared[usize::from(sees_stage)].get_or_insert_with(|| {
            let stage = sees_stage.then(|| (self.stage, self.modes.clone()));
            SharedContext::new(db, Context { stage, ..self.context.clone() })
        })
    }

    fn set_dialect(&mut self, dialect: Dialect) {
        if dialect != self.context.dialect {
            self.context.dialect = dialect;
            self.shared = [None; 2];
        }
    }

    fn advance(&mut self, typed: &Typed) {
        if let Some(defaults) = &typed.defaults {
            self.context.defaults.clone_from(defaults);
            self.shared = [None; 2];
        }
        if let Some(modes) = &typed.modes {
            self.modes.clone_from(modes);
            self.shared[1] = None;
        }
    }
}

/// The source must have a stage.
#[salsa::tracked]
pub fn resolve<'db>(db: &'db dyn Db, input: Input<'db>, language: Language<'db>) -> Resolved<'db> {
    let source: &Preprocessed = preprocess(db, input);
    let (target, stage) = (language.target(db), source.stage.unwrap_or(Stage::Vertex));
    let dialect = Dialect::new(source.version, target, Extensions::default());
    let options = language.options(db).clone();
    let context =
        Context { dialect, options, defaults: Defaults::initial(&dialect, stage), stage: None };
    let mut state = State { stage, context, modes: Modes::default(), shared: [None; 2] };
    let mut scope = GlobalScope::new(db.store(), source.items.len());
    let mut availability = Availability::new(source, stage, target);
    let mut definitions = Vec::with_capacity(source.items.len());
    let mut problems = Vec::new();

    for (index, &item) in (0..).zip(&source.items) {
        if let Some(enabled) = availability.enter_item(index) {
            state.set_dialect(Dialect::new(source.version, target, enabled));
        }
        let syntax = parse(db, item);
        let context = state.shared(db, syntax.sees_stage);
        let definition = Definition::new(db, item, scope.visible(syntax), context);
        let typed = typed(db, definition);
        let place = |token| Place { item: index, token };
        problems.extend(
            syntax.problems.iter().map(|(token, problem)| (place(*token), problem.clone())),
        );
        problems.extend(typed.problems.iter().filter_map(|(token, problem)| {
            Some((place(*token), scope.complete(typed, *token, problem, source.version)?))
        }));
        availability.check(&db.store().types, index, &typed.requirements, &mut problems);
        scope.declare(typed);
        state.advance(typed);
        definitions.push(definition);
    }
    let extensions =
        availability.finish(&db.store().types, state.modes.has_derivative_groups(), &mut problems);
    let dialect = Dialect::new(source.version, target, extensions);
    Resolved { definitions, dialect, modes: state.modes, extensions, problems }
}
