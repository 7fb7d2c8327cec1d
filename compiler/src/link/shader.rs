//! Joins the sources of a unit into one list of items, with what they say about the stage.

use super::{Item, Report, Unit, problems};
use crate::glsl::Extensions;
use crate::options::Stage;
use crate::preprocess::{Pragmas, preprocess};
use crate::resolve::{resolve, typed};
use crate::source::Db;
use crate::spirv::{ExecutionMode, Op};
use crate::tree::intrinsic::Instruction;
use crate::tree::{ExprKind, Intrinsic, Pipeline};
use crate::types::{Argument, Types};

/// The sources of a unit, joined.
pub(super) struct Shader<'db> {
    pub items: Vec<Item<'db>>,
    pub stage: Stage,
    pub pragmas: Pragmas,
    pub requested: Extensions,
    pub pipeline: Pipeline,
    pub has_derivatives: bool,
    /// Its module has other entry points too.
    pub is_library: bool,
    pub preprocessor_failed: bool,
}

pub(super) fn gather<'db>(
    db: &'db dyn Db,
    unit: Unit<'db>,
    report: &mut Report,
) -> Option<Shader<'db>> {
    let (inputs, language) = (unit.inputs(db), unit.language(db));
    let (first, hlsl) = (resolve(db, *inputs.first()?, language), language.options(db).hlsl);
    let is_library = hlsl.is_some_and(|hlsl| hlsl.is_library);
    let Some(stage) = preprocess(db, inputs[0])
        .stage
        .filter(|_| !is_library)
        .or(first.pipeline.as_ref().and_then(|it| it.stage))
    else {
        let own = first.problems.iter().filter(|_| is_library);
        report.0.extend(own.map(|(place, problem)| (0, Some(*place), problem.clone())));
        if !report.has_errors() {
            report.whole(if is_library { problems::empty_library() } else { problems::no_stage() });
        }
        return None;
    };
    let (mut items, mut pragmas, mut requested) =
        (Vec::<Item>::new(), Pragmas::default(), Extensions::default());
    let (mut modes, mut enabled, mut preprocessor_failed) =
        (first.modes.clone(), first.extensions, false);
    for (source, &input) in inputs.iter().enumerate() {
        let (text, resolved) = (preprocess(db, input), resolve(db, input, language));
        items.extend(resolved.definitions.iter().map(|&(index, definition)| Item {
            source,
            index,
            definition,
            typed: typed(db, definition),
        }));
        report.0.extend(
            resolved
                .problems
                .iter()
                .map(|(place, problem)| (source, Some(*place), problem.clone())),
        );
        preprocessor_failed |= text.failed;
        requested = requested.union(text.requested);
        pragmas = pragmas.union(text.pragmas);
        if source > 0 {
            enabled = enabled.union(resolved.extensions);
            modes.merge(&resolved.modes).into_iter().for_each(|problem| report.whole(problem));
            if text.stage != Some(stage) || text.version.is_es() != first.dialect.version.is_es() {
                report.0.push((source, None, problems::unlike_sources()));
            }
        }
    }
    let (mut pipeline, found) = match &first.pipeline {
        Some(pipeline) => (pipeline.clone(), Vec::new()),
        None => {
            modes.finish(&db.store().types, &first.dialect, stage, &enabled, language.options(db))
        }
    };
    // A layout that is missing may only have been misspelt.
    if !report.has_errors() && !preprocessor_failed && !unit.linking(db).interface(db).no_link {
        let end = items
            .last()
            .map(|item| item.site(item.typed.function.as_ref().map_or(0, |function| function.end)));
        report.0.extend(
            found.into_iter().map(|problem| {
                (end.map_or(0, |end| end.source), end.map(|end| end.place), problem)
            }),
        );
    }
    if items.iter().any(|item| item.typed.summary.interlocks) {
        pipeline.order_interlock();
    }
    if stage == Stage::Mesh {
        items.iter().for_each(|item| check_mesh_counts(&db.store().types, item, &pipeline, report));
    }
    let has_derivatives =
        stage == Stage::Fragment || pipeline.has_derivatives || modes.has_derivative_groups();
    Some(Shader {
        items,
        stage,
        pragmas,
        requested,
        pipeline,
        has_derivatives,
        is_library,
        preprocessor_failed,
    })
}

/// Holds the constant counts that a mesh shader sets against the most that it declares.
fn check_mesh_counts(types: &Types, item: &Item, pipeline: &Pipeline, report: &mut Report) {
    let body = &item.typed.body;
    for expr in body.exprs.values() {
        let ExprKind::Intrinsic(Intrinsic::Instruction(it), counts) = expr.kind else { continue };
        if it.opcode(None) != Op::SetMeshOutputsEXT {
            continue;
        }
        let modes = [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT];
        for ((&count, mode), what) in
            body.lists[counts].iter().zip(modes).zip(["vertices", "primitives"])
        {
            let declared = pipeline.modes.iter().find(|declared| declared.kind == mode as u32);
            if let Some(&Argument::Literal(most)) = declared.and_then(|it| it.arguments.first())
                && let ExprKind::Constant(count) = body.exprs[count].kind
                && let Some(count) = types.integer_value(count).filter(|&it| it > most.into())
            {
                report.at(item.site(expr.token), problems::mesh_count(count, what, most));
            }
        }
    }
}

impl Shader<'_> {
    /// Whether any code, called or not, has such a built-in instruction.
    pub fn has_instruction(&self, test: impl Fn(&Instruction) -> bool) -> bool {
        let mut exprs = self.items.iter().flat_map(|item| item.typed.body.exprs.values());
        exprs.any(|expr| matches!(expr.kind, ExprKind::Intrinsic(Intrinsic::Instruction(it), _) if test(it)))
    }
}
