//! What only this library promises. `tests/behaviour.c` has what libshaderc does too.

use crate::compile::*;
use crate::enums::shaderc_compilation_status::{self, *};
use crate::enums::shaderc_shader_kind::shaderc_compute_shader;
use crate::foreign::{bytes, text};
use crate::include::shaderc_include_result;
use crate::options::*;
use crate::result::*;
use crate::settings::shaderc_compile_options;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

#[derive(Debug, PartialEq)]
struct Outcome {
    status: shaderc_compilation_status,
    module: Vec<u8>,
    messages: String,
}

fn compile(
    compiler: Option<&shaderc_compiler>,
    source: &str,
    options: Option<&shaderc_compile_options>,
) -> Outcome {
    let source = format!("#version 450\n{source}");
    let (start, kind) = (source.as_ptr().cast(), MaybeUninit::new(shaderc_compute_shader));
    let name = c"\xe9.comp".as_ptr();
    unsafe {
        let result =
            shaderc_compile_into_spv(compiler, start, source.len(), kind, name, null(), options);
        let result = Some(&*result);
        Outcome {
            status: shaderc_result_get_compilation_status(result),
            module: bytes(shaderc_result_get_bytes(result), shaderc_result_get_length(result))
                .into(),
            messages: text(shaderc_result_get_error_message(result)).unwrap(),
        }
    }
}

fn cold(source: &str, options: Option<&shaderc_compile_options>) -> Outcome {
    compile(shaderc_compiler_initialize().as_deref(), source, options)
}

/// Answers every request of the shader with the text that `user_data` points to.
unsafe extern "C" fn resolve(
    user_data: *mut c_void,
    name: *const c_char,
    _: c_int,
    from: *const c_char,
    _: usize,
) -> *mut shaderc_include_result {
    if user_data.is_null() || unsafe { CStr::from_ptr(from) } != c"\xe9.comp" {
        return null_mut();
    }
    let content = unsafe { &*user_data.cast::<String>() };
    Box::into_raw(Box::new(shaderc_include_result {
        source_name: name,
        source_name_length: unsafe { CStr::from_ptr(name) }.count_bytes(),
        content: content.as_ptr().cast(),
        content_length: content.len(),
        user_data,
    }))
}

unsafe extern "C" fn release(_: *mut c_void, result: *mut shaderc_include_result) {
    drop(unsafe { Box::from_raw(result) });
}

fn including(header: *const String) -> Box<shaderc_compile_options> {
    let mut options = shaderc_compile_options_initialize();
    let (settings, header) = (Some(&mut *options), header.cast_mut().cast());
    unsafe {
        shaderc_compile_options_set_include_callbacks(
            settings,
            Some(resolve),
            Some(release),
            header,
        )
    };
    options
}

#[test]
fn threads_that_share_a_compiler_each_see_their_own_headers() {
    let compiler = shaderc_compiler_initialize();
    let source = "#include \"size.h\"\nlayout(local_size_x = SIZE) in;\nvoid main() {}";
    let work = |thread: usize| {
        for size in (1..20).map(|round| round * thread) {
            let header = format!("#define SIZE {size}\n");
            let shared = compile(compiler.as_deref(), source, Some(&including(&header)));
            let alone = cold(&format!("layout(local_size_x = {size}) in;\nvoid main() {{}}"), None);
            assert_eq!((shared.status, &shared), (shaderc_compilation_status_success, &alone));
        }
    };
    std::thread::scope(|scope| (1..=8).for_each(|thread| drop(scope.spawn(move || work(thread)))));
}

#[test]
fn a_small_stack_is_enough_at_any_depth() {
    let work = || {
        let nested = |depth| {
            let value = format!("{}x{}", "(x + ".repeat(depth), ")".repeat(depth));
            cold(&format!("shared int x;\nvoid main() {{ x = {value}; }}"), None).status
        };
        (nested(100), nested(100_000))
    };
    let statuses = std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join();
    let expected =
        (shaderc_compilation_status_success, shaderc_compilation_status_compilation_error);
    assert_eq!(statuses.unwrap(), expected);
}

#[test]
fn null_is_an_error_and_no_crash() {
    assert_eq!(compile(None, "", None).messages, "error: the compiler is null\n");
    let unanswered = cold("#include <a.h>\nvoid main() {}", Some(&including(null())));
    assert!(unanswered.messages.contains("gave no answer"), "{unanswered:?}");
    assert_eq!(
        shaderc_result_get_compilation_status(None),
        shaderc_compilation_status_null_result_object
    );
    shaderc_compile_options_set_invert_y(None, true);
}

#[test]
fn a_wrong_setting_fails_the_compile() {
    let mut options = shaderc_compile_options_initialize();
    let [register, set, binding] = [c"t1", c"one", c"2"].map(CStr::as_ptr);
    let settings = Some(&mut *options);
    unsafe {
        shaderc_compile_options_set_hlsl_register_set_and_binding(settings, register, set, binding)
    };
    let messages = cold("void main() {}", Some(&options)).messages;
    assert_eq!(messages, "error: the set and binding of `t1` must be numbers\n");
}

#[test]
#[cfg(target_os = "linux")]
fn the_program_keeps_its_huge_pages() {
    let setting = |process: u32| {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        status.lines().find(|line| line.starts_with("THP_enabled")).map(str::to_owned)
    };
    assert_eq!(setting(std::process::id()), setting(std::os::unix::process::parent_id()));
}
