//! The walk over GLSL's items, each of which is one definition.

use super::requirements::{Availability, unavailable};
use super::scope::Explain;
use super::{Language, Resolved, SharedContext, Walk};
use crate::base::Severity;
use crate::base::problem::closest;
use crate::glsl::{Extensions, functions, keywords, variables};
use crate::options::Stage;
use crate::parse::parse;
use crate::preprocess::Preprocessed;
use crate::source::Db;
use crate::typing::Typed;
use crate::typing::glsl::{Context, Defaults, Dialect, Modes};

/// The errors that leniency makes warnings. Typing goes on past them as if all were well.
const EXCUSED: [&str; 2] = ["missing_extension", "missing_precision"];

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
            SharedContext::new(
                db,
                super::Context::Glsl(Context { stage, ..self.context.clone() }.into()),
            )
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

pub(super) fn resolve<'db>(
    mut walk: Walk<'db>,
    source: &Preprocessed<'db>,
    language: Language<'db>,
) -> Resolved<'db> {
    let (db, version) = (walk.db, source.version);
    let (target, stage) = (language.target(db), source.stage.unwrap_or(Stage::Vertex));
    let dialect = Dialect::new(version, target, Extensions::default());
    let options = language.options(db).clone();
    let context =
        Context { dialect, options, defaults: Defaults::initial(&dialect, stage), stage: None };
    let mut state = State { stage, context, modes: Modes::default(), shared: [None; 2] };
    let mut availability = Availability::new(source, stage, target);
    let explain = Explain {
        problem: &|name| {
            Some(unavailable(&format!("`{name}`"), &keywords::find(name)?.gate, version))
        },
        built_in: |name| {
            closest(name, keywords::names().chain(functions::names()).chain(variables::names()))
        },
    };

    for (index, &item) in (0..).zip(&source.items) {
        if let Some(enabled) = availability.enter_item(index) {
            state.set_dialect(Dialect::new(version, target, enabled));
        }
        let syntax = parse(db, item);
        walk.report(index, &syntax.problems);
        walk.scope.show_glsl(syntax);
        let typed = walk.define(index, item, state.shared(db, syntax.sees_stage), &explain);
        availability.check(&db.store().types, index, &typed.requirements, &mut walk.problems);
        state.advance(typed);
    }
    let Walk { definitions, mut problems, .. } = walk;
    let extensions =
        availability.finish(&db.store().types, state.modes.has_derivative_groups(), &mut problems);
    if state.context.options.lenient {
        let excused = problems.iter_mut().filter(|found| EXCUSED.contains(&found.1.code));
        excused.for_each(|found| found.1.severity = Severity::Warning);
    }
    Resolved {
        definitions,
        source: [if version.is_es() { 1 } else { 2 }, version.number.into()],
        pipeline: None,
        dialect: Dialect::new(version, target, extensions),
        modes: state.modes,
        extensions,
        problems,
    }
}
