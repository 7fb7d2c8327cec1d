//! The result of a compile, and the functions that read it.

use crate::enums::shaderc_compilation_status::{self, *};
use shaderc_watch::compiler::diagnostic::{Diagnostic, Severity};
use shaderc_watch::libshaderc;
use std::ffi::{CString, c_char};
use std::path::Path;
use std::sync::Arc;

pub enum Output {
    Words(Arc<[u32]>),
    /// With a zero after it, since callers print it as a C string.
    Text(String),
}

impl Output {
    pub fn text(text: String) -> Output {
        Output::Text(text + "\0")
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Output::Words(words) => bytemuck::cast_slice(words),
            Output::Text(text) => &text.as_bytes()[..text.len() - 1],
        }
    }
}

/// What a compile gave. It needs neither its compiler nor its options to live on.
pub struct shaderc_compilation_result {
    status: shaderc_compilation_status,
    output: Option<Output>,
    messages: CString,
    errors: usize,
    warnings: usize,
}

impl shaderc_compilation_result {
    pub fn new(source: &Path, output: Option<Output>, diagnostics: &[Diagnostic]) -> Self {
        let has = |code| diagnostics.iter().any(|diagnostic| diagnostic.code == code);
        let status = match output {
            Some(_) => shaderc_compilation_status_success,
            None if has("internal") => shaderc_compilation_status_internal_error,
            None if has("no_stage") => shaderc_compilation_status_invalid_stage,
            None if has("invalid_assembly") => shaderc_compilation_status_invalid_assembly,
            None => shaderc_compilation_status_compilation_error,
        };
        let errors = diagnostics.iter().filter(|found| found.severity == Severity::Error).count();
        let messages = diagnostics.iter().map(|found| libshaderc::message(source, found));
        // Messages spell out control characters, so they hold no zero.
        let messages = CString::new(messages.collect::<String>()).unwrap_or_default();
        Self { status, output, messages, errors, warnings: diagnostics.len() - errors }
    }

    /// A failure of the call, and not of its source.
    pub fn failure(status: shaderc_compilation_status, message: &str) -> Self {
        let messages = CString::new(format!("error: {message}\n")).unwrap_or_default();
        Self { status, output: None, messages, errors: 1, warnings: 0 }
    }
}

/// Frees a result, with its bytes and its messages.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_release(result: Option<Box<shaderc_compilation_result>>) {
    drop(result);
}

/// How the compile ended.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_compilation_status(
    result: Option<&shaderc_compilation_result>,
) -> shaderc_compilation_status {
    result.map_or(shaderc_compilation_status_null_result_object, |result| result.status)
}

/// The output, or null after a failure. A module is aligned for `uint32_t`; text has a zero after it.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_bytes(
    result: Option<&shaderc_compilation_result>,
) -> *const c_char {
    match result.and_then(|result| result.output.as_ref()) {
        Some(Output::Words(words)) => words.as_ptr().cast(),
        Some(Output::Text(text)) => text.as_ptr().cast(),
        None => std::ptr::null(),
    }
}

/// The size of the output in bytes, without the zero after text.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_length(result: Option<&shaderc_compilation_result>) -> usize {
    result.and_then(|result| result.output.as_ref()).map_or(0, |output| output.bytes().len())
}

/// The errors and warnings, as glslc prints them. It is never null.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_error_message(
    result: Option<&shaderc_compilation_result>,
) -> *const c_char {
    result.map_or(c"", |result| &result.messages).as_ptr()
}

/// How many errors the message has.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_num_errors(
    result: Option<&shaderc_compilation_result>,
) -> usize {
    result.map_or(0, |result| result.errors)
}

/// How many warnings the message has.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_num_warnings(
    result: Option<&shaderc_compilation_result>,
) -> usize {
    result.map_or(0, |result| result.warnings)
}
