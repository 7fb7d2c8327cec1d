//! The compiler object, and the functions that compile with it.

use crate::enums::shaderc_compilation_status::*;
use crate::enums::shaderc_shader_kind;
use crate::foreign::{bytes, known, string, text};
use crate::include::{CallbackIncluder, Names};
use crate::result::{Output, shaderc_compilation_result};
use crate::settings::shaderc_compile_options;
use shaderc_watch::compiler::listing;
use shaderc_watch::compiler::session::{Compiler, Request, Source, Sources};
use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

/// Remembers the work of earlier compiles, within a bound on its memory. Any number of threads may
/// compile with one at the same time, and they share that work.
pub struct shaderc_compiler(Compiler);

/// A new compiler. Keep it for many compiles: what they have in common is done once.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_initialize() -> Option<Box<shaderc_compiler>> {
    catch_unwind(|| Box::new(shaderc_compiler(Compiler::default()))).ok()
}

/// Frees a compiler that no thread is using. Its results stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_release(compiler: Option<Box<shaderc_compiler>>) {
    let _ = catch_unwind(AssertUnwindSafe(|| drop(compiler)));
}

#[derive(Clone, Copy)]
enum Product {
    Module,
    Assembly,
    Preprocessed,
}

/// The arguments that the compiling functions have in common.
struct Call<'a> {
    source: &'a [u8],
    kind: Option<shaderc_shader_kind>,
    name: Option<&'a CStr>,
    entry_point: Option<String>,
}

impl Call<'_> {
    /// # Safety
    ///
    /// The arguments are as the header describes them.
    unsafe fn read(
        source: (*const c_char, usize),
        kind: MaybeUninit<shaderc_shader_kind>,
        name: *const c_char,
        entry_point: *const c_char,
    ) -> Self {
        unsafe {
            let source = bytes(source.0, source.1);
            Call { source, kind: known(kind), name: string(name), entry_point: text(entry_point) }
        }
    }

    fn run(
        self,
        product: Product,
        compiler: Option<&shaderc_compiler>,
        settings: &shaderc_compile_options,
    ) -> Result<shaderc_compilation_result, String> {
        let shaderc_compiler(compiler) = compiler.ok_or("the compiler is null")?;
        let names = Names::default();
        let name = names.read(self.name.ok_or("the input file's name is null")?.to_bytes());
        let request = Request {
            sources: vec![Source::Text { name: name.clone(), bytes: self.source.into() }],
            options: settings.settle(self.kind, self.entry_point)?,
            ..Request::default()
        };
        let includer = CallbackIncluder { callbacks: settings.callbacks, names };
        let sources = Sources::Includer(Arc::new(includer));
        let (output, mut diagnostics) = match product {
            Product::Module => {
                let compiled = compiler.compile(&request, sources);
                (compiled.module.map(Output::Words), compiled.diagnostics)
            }
            Product::Assembly => {
                let compiled = compiler.compile(&request, sources);
                let text = compiled.module.map(|words| listing::assembly(&words));
                (text.map(Output::text), compiled.diagnostics)
            }
            Product::Preprocessed => {
                let preprocessed = compiler.preprocess(&request, sources);
                (preprocessed.text.map(Output::text), preprocessed.diagnostics)
            }
        };
        for diagnostic in diagnostics.iter_mut().filter(|found| found.code == "no_stage") {
            // The compiler's own advice is to rename the file, and here names do not count.
            diagnostic.help = Some("pass its kind, or add `#pragma shader_stage(fragment)`".into());
        }
        Ok(shaderc_compilation_result::new(&name, output, &diagnostics))
    }
}

/// Runs `work` with the options or their defaults, and makes a result of whatever happens.
fn guarded(
    settings: Option<&shaderc_compile_options>,
    work: impl FnOnce(&shaderc_compile_options) -> Result<shaderc_compilation_result, String>,
) -> Box<shaderc_compilation_result> {
    let settings = settings.map_or_else(Cow::default, Cow::Borrowed);
    let failure = shaderc_compilation_result::failure;
    Box::new(match catch_unwind(AssertUnwindSafe(|| work(&settings))) {
        Ok(Ok(result)) => result,
        Ok(Err(message)) => failure(shaderc_compilation_status_compilation_error, &message),
        Err(_) => failure(shaderc_compilation_status_internal_error, "internal compiler error"),
    })
}

/// Compiles a source to a module. The source needs no zero after it. `input_file_name` names it in
/// messages and need be no file. `entry_point_name` counts for HLSL only. `options` may be null.
/// The result is never null, and is the caller's to release.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_into_spv(
    compiler: Option<&shaderc_compiler>,
    source_text: *const c_char,
    source_text_size: usize,
    shader_kind: MaybeUninit<shaderc_shader_kind>,
    input_file_name: *const c_char,
    entry_point_name: *const c_char,
    options: Option<&shaderc_compile_options>,
) -> Box<shaderc_compilation_result> {
    let source = (source_text, source_text_size);
    let call = unsafe { Call::read(source, shader_kind, input_file_name, entry_point_name) };
    guarded(options, |settings| call.run(Product::Module, compiler, settings))
}

/// The same, but the output is SPIR-V assembly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_into_spv_assembly(
    compiler: Option<&shaderc_compiler>,
    source_text: *const c_char,
    source_text_size: usize,
    shader_kind: MaybeUninit<shaderc_shader_kind>,
    input_file_name: *const c_char,
    entry_point_name: *const c_char,
    options: Option<&shaderc_compile_options>,
) -> Box<shaderc_compilation_result> {
    let source = (source_text, source_text_size);
    let call = unsafe { Call::read(source, shader_kind, input_file_name, entry_point_name) };
    guarded(options, |settings| call.run(Product::Assembly, compiler, settings))
}

/// The same, but the output is the source after preprocessing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_into_preprocessed_text(
    compiler: Option<&shaderc_compiler>,
    source_text: *const c_char,
    source_text_size: usize,
    shader_kind: MaybeUninit<shaderc_shader_kind>,
    input_file_name: *const c_char,
    entry_point_name: *const c_char,
    options: Option<&shaderc_compile_options>,
) -> Box<shaderc_compilation_result> {
    let source = (source_text, source_text_size);
    let call = unsafe { Call::read(source, shader_kind, input_file_name, entry_point_name) };
    guarded(options, |settings| call.run(Product::Preprocessed, compiler, settings))
}

/// Turns SPIR-V assembly into a module of the options' SPIR-V version. It is not validated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_assemble_into_spv(
    _compiler: Option<&shaderc_compiler>,
    source_assembly: *const c_char,
    source_assembly_size: usize,
    options: Option<&shaderc_compile_options>,
) -> Box<shaderc_compilation_result> {
    let source = unsafe { bytes(source_assembly, source_assembly_size) };
    guarded(options, |settings| {
        let name = Path::new("<assembly>");
        Ok(match listing::assemble(name, source, settings.target()?.spirv) {
            Ok(words) => {
                shaderc_compilation_result::new(name, Some(Output::Words(words.into())), &[])
            }
            Err(error) => shaderc_compilation_result::new(name, None, &[*error]),
        })
    })
}
