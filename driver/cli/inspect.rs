//! `list` and `explain`, which compile nothing and write nothing.

use super::args::ProjectArgs;
use crate::build::{Builder, Config, Trace};
use crate::compiler::options::Macro;
use crate::console::{self, printable};
use crate::disk::shown;
use crate::plan::Unit;
use crate::problem::Result;
use crate::report::{self, Reporter};
use serde_json::{Map, Value, json};
use std::path::Path;

pub fn list(project: &ProjectArgs, as_json: bool, reporter: &Reporter) -> Result<bool> {
    let plan = project.project()?.plan().0?;
    plan.problems.iter().for_each(|problem| reporter.problem(problem));
    let line = |unit: &Unit| {
        let module = unit.shader.products.module.as_ref().map(|_| &*unit.path);
        let bundles = unit.shader.products.bundles.iter().map(|path| path.as_path());
        let outputs: Vec<_> = module.into_iter().chain(bundles).map(shown).collect();
        match as_json {
            true => format!("{}\n", describe(unit, &outputs)),
            false => format!("{}\t{}\n", printable(&unit.key()), printable(&outputs.join(" "))),
        }
    };
    console::out(&plan.selected().map(line).collect::<String>());
    Ok(!plan.has_errors())
}

fn describe(unit: &Unit, outputs: &[String]) -> Value {
    let request = unit.request();
    let defined = request.options.preprocessor.macros.iter().filter_map(|setting| match setting {
        Macro::Define { name, value } => Some((name.clone(), json!(value))),
        Macro::Undefine { .. } => None,
    });
    json!({ "key": unit.key(), "source": shown(&unit.shader.source()), "outputs": outputs, "defines": Map::from_iter(defined) })
}

pub fn explain(project: &ProjectArgs, subject: Option<&str>) -> Result<bool> {
    let project = project.project()?;
    // The builder loads the state as for a build, and is never run.
    let config = Config::new(true, 0);
    let mut builder = Builder::new(config, Trace::new(false).into());
    builder.adopt(project.plan().0?);
    console::out(&report::explain(&builder, subject, &[Path::new("."), project.origin.folder()])?);
    Ok(true)
}
