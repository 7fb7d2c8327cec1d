//! Headers that the caller's callbacks find.

use crate::enums::shaderc_include_type::{self, *};
use crate::foreign::bytes;
use parking_lot::Mutex;
use shaderc_watch::compiler::session::{Header, Include, Includer};
use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::{CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};

/// What a resolver answers. It is read at once, and handed to the releaser.
#[repr(C)]
pub struct shaderc_include_result {
    /// The header's name in messages and in the requests that it makes; empty if there is no header.
    pub source_name: *const c_char,
    pub source_name_length: usize,
    /// The header's text, or the reason why there is none.
    pub content: *const c_char,
    pub content_length: usize,
    /// The callbacks' own.
    pub user_data: *mut c_void,
}

/// Finds the header that `requesting_source` includes. `type` is a `shaderc_include_type`, and the
/// depth is 1 for a line of the shader itself. A header in quotes that is not found is asked for
/// again as if it were in angle brackets.
pub type shaderc_include_resolve_fn = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        requested_source: *const c_char,
        r#type: c_int,
        requesting_source: *const c_char,
        include_depth: usize,
    ) -> *mut shaderc_include_result,
>;

/// Takes back an answer of the resolver.
pub type shaderc_include_result_release_fn = Option<
    unsafe extern "C" fn(user_data: *mut c_void, include_result: *mut shaderc_include_result),
>;

#[derive(Clone, Copy, Default)]
pub struct Callbacks {
    pub resolver: shaderc_include_resolve_fn,
    pub releaser: shaderc_include_result_release_fn,
    pub user_data: *mut c_void,
}

// SAFETY: the compiler calls an includer only on the thread that asked for the compile.
unsafe impl Send for Callbacks {}
unsafe impl Sync for Callbacks {}

/// The names of one compile's files. The compiler's are Unicode, and the caller's need not be.
#[derive(Default)]
pub struct Names(Mutex<HashMap<PathBuf, Vec<u8>>>);

impl Names {
    pub fn read(&self, given: &[u8]) -> PathBuf {
        match String::from_utf8_lossy(given) {
            Cow::Borrowed(name) => name.into(),
            Cow::Owned(name) => {
                self.0.lock().insert(name.clone().into(), given.to_vec());
                name.into()
            }
        }
    }

    fn as_given(&self, name: &Path) -> Vec<u8> {
        let given = self.0.lock().get(name).cloned();
        given.unwrap_or_else(|| name.as_os_str().as_encoded_bytes().to_vec())
    }
}

pub struct CallbackIncluder {
    pub callbacks: Callbacks,
    pub names: Names,
}

impl CallbackIncluder {
    fn ask(&self, include: &Include, kind: shaderc_include_type) -> Result<Header, String> {
        let Callbacks { resolver, releaser, user_data } = self.callbacks;
        let resolve = resolver.ok_or("the options have no include callbacks")?;
        let terminated = |name| CString::new(name).map_err(|_| "a name has a zero byte");
        let name = terminated(include.name.into())?;
        let from = terminated(self.names.as_given(include.from))?;
        // SAFETY: the caller promised these signatures, and an answer that lasts until its release.
        unsafe {
            let answer =
                resolve(user_data, name.as_ptr(), kind as c_int, from.as_ptr(), include.depth);
            let found = answer.as_ref().ok_or("the include callback gave no answer")?;
            let content = bytes(found.content, found.content_length);
            let header = match bytes(found.source_name, found.source_name_length) {
                [] => Err(String::from_utf8_lossy(content).into_owned()),
                name => Ok(Header { name: self.names.read(name), bytes: content.to_vec() }),
            };
            releaser.inspect(|release| release(user_data, answer));
            header
        }
    }
}

impl Includer for CallbackIncluder {
    fn include(&self, include: &Include) -> Result<Header, String> {
        let standard = || self.ask(include, shaderc_include_type_standard);
        if !include.is_quoted {
            return standard();
        }
        self.ask(include, shaderc_include_type_relative).or_else(|why| standard().map_err(|_| why))
    }
}
