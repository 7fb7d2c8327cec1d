//! Finds outputs that would overwrite each other or a source, before anything is written.

use super::{Plan, Shader, Unit};
use crate::disk::{real, shown, tidy};
use crate::problem::{Problem, Result};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::Path;

const HELP: &str = "give every output a name of its own";

#[derive(Clone, Copy)]
enum Owner<'a> {
    Source,
    Unit(&'a Unit),
    Bundle,
}

/// Whether the usual file system takes `A` and `a` for one name.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// Paths are compared as bytes, which is several times faster than by components.
fn spelling(path: Cow<'_, Path>) -> Cow<'_, OsStr> {
    match path {
        _ if IGNORES_CASE => tidy(&path).as_os_str().to_ascii_lowercase().into(),
        Cow::Borrowed(path) => match tidy(path) {
            Cow::Borrowed(path) => path.as_os_str().into(),
            Cow::Owned(path) => path.into_os_string().into(),
        },
        Cow::Owned(path) => tidy(&path).into_owned().into_os_string().into(),
    }
}

/// Fails if `output` is one of `sources`.
pub fn spare<'a>(output: &Path, mut sources: impl Iterator<Item = &'a Path>) -> Result<()> {
    let name = output.file_name().unwrap_or_default().as_encoded_bytes();
    let is_output = |source: &Path| {
        source.as_os_str().as_encoded_bytes().ends_with(name) && real(source) == real(output)
    };
    if !sources.any(is_output) {
        return Ok(());
    }
    let message = format!("an output would overwrite the source file {}", shown(output));
    Err(Problem::new("output_clash", message).help(HELP))
}

impl Plan {
    /// `read` are the files that the plan itself came from.
    pub fn check_clashes(&self, read: &[impl AsRef<Path>]) -> Result<()> {
        let sources = self
            .families()
            .into_iter()
            .map(|family| self.units[family.start].shader.source().into());
        let sources = sources.chain(read.iter().map(|path| path.as_ref().into()));
        let mut owners = FxHashMap::with_capacity_and_hasher(self.units.len(), FxBuildHasher);
        owners.extend(sources.map(|path| (spelling(path), Owner::Source)));

        let files = self
            .units
            .iter()
            .flat_map(|unit| unit.files().map(move |path| (path, Owner::Unit(unit))));
        let bundles = self.bundles.iter().flat_map(|bundle| self.files_of(bundle));
        let bundles = bundles.map(|path| (Cow::Owned(path.to_path_buf()), Owner::Bundle));
        for (path, owner) in files.chain(bundles) {
            let path = spelling(path);
            if let Some(earlier) = owners.insert(path.clone(), owner) {
                return Err(clash(Path::new(&path), earlier, owner));
            }
        }
        self.check_keys()
    }

    /// A key can be read in only one way, unless a name or a value has one of its separators.
    fn check_keys(&self) -> Result<()> {
        for bundle in &self.bundles {
            let units = || bundle.members.iter().map(|&index| &self.units[index]);
            let mut shaders: Vec<_> = units().map(|unit| &unit.shader).collect();
            shaders.dedup_by(|a, b| std::sync::Arc::ptr_eq(a, b));
            let mut names = FxHashSet::default();
            if shaders.iter().all(|shader| names.insert(&shader.name) && has_plain_keys(shader)) {
                continue;
            }
            let mut keys = FxHashSet::default();
            if let Some(key) = units().map(Unit::key).find(|key| !keys.insert(key.clone())) {
                let message = format!("two units have the key `{key}` in {}", shown(&bundle.path));
                return Err(
                    Problem::new("key_clash", message).help("give one of the shaders a `name`")
                );
            }
        }
        Ok(())
    }
}

fn has_plain_keys(shader: &Shader) -> bool {
    let mut labels = shader.axes.iter().flat_map(|axis| &axis.choices).flat_map(|it| &it.label);
    !shader.name.contains(':') && !labels.any(|label| label.contains('='))
}

fn clash(path: &Path, earlier: Owner, later: Owner) -> Problem {
    let describe = |owner| match owner {
        Owner::Unit(unit) => format!("`{}` (from {})", unit.key(), shown(&unit.shader.source())),
        _ => "a file of many modules".to_owned(),
    };
    let (path, later) = (shown(path), describe(later));
    let message = match earlier {
        Owner::Source => format!("{later} would overwrite the source file {path}"),
        _ => format!("{} and {later} would both write {path}", describe(earlier)),
    };
    Problem::new("output_clash", message).help(HELP)
}
