//! What glslc has in common with libshaderc, for the C library.

pub use super::choose_hlsl;
pub use crate::spelling::language_version;

use super::Tool;
use super::messages::Style;
use crate::compiler::diagnostic::Diagnostic;
use crate::compiler::options::{LimitDefaults, Options, Target};
use std::path::Path;

/// The options of a call that sets none.
pub fn default_options() -> Options {
    let mut options = Options { target: Target::vulkan(0), ..Options::default() };
    options.language.limits.defaults = LimitDefaults::Glslc;
    options
}

/// The lines for one diagnostic of the shader `source`.
pub fn message(source: &Path, diagnostic: &Diagnostic) -> String {
    Style::default().render(Tool::Glslc, source, diagnostic)
}
