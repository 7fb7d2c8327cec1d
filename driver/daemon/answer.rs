//! Compiles and diagnostics as clients get them. Every path is a full one.

use crate::api::anchored;
use crate::compiler::Compiled;
use crate::compiler::diagnostic::Diagnostic;
use crate::compiler::options::Stage;
use crate::compiler::reflect::Reflection;
use crate::disk::tidy;
use crate::report::diagnostic_json;
use base64::Engine;
use serde::Serialize;
use serde_json::Value;
use std::path::Path;

pub fn diagnostics(diagnostics: &[Diagnostic]) -> Vec<Value> {
    let json = |it| diagnostic_json(it, |location| location.path.to_string_lossy().into_owned());
    diagnostics.iter().map(json).collect()
}

#[derive(Serialize)]
pub struct Answer {
    /// In base64.
    module: Option<String>,
    stage: Option<&'static str>,
    diagnostics: Vec<Value>,
    dependencies: Vec<String>,
    /// The paths that were tried in vain, where a new file would change the result.
    missing: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reflection: Option<Reflection>,
}

impl Answer {
    /// `directory` is that of the request.
    pub fn new(compiled: &Compiled, reflection: Option<Reflection>, directory: &Path) -> Answer {
        let encode = |words| base64::prelude::BASE64_STANDARD.encode(bytemuck::cast_slice(words));
        let paths = |exists: bool| {
            let files =
                compiled.dependencies.iter().filter(|it| it.fingerprint.is_some() == exists);
            files.map(|file| tidy(&file.resolved).to_string_lossy().into_owned()).collect()
        };
        let found = compiled.diagnostics.iter().map(|it| anchored(it.clone(), directory));
        Answer {
            module: compiled.module.as_deref().map(encode),
            stage: compiled.stage.map(Stage::extension),
            diagnostics: diagnostics(&found.collect::<Vec<_>>()),
            dependencies: paths(true),
            missing: paths(false),
            reflection,
        }
    }
}
