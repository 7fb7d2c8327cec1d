//! A unit is one compile. It is a few words, and its request is made only when it is compiled.

use super::{Axis, Choice, set_macro, stable_hash};
use crate::compiler::options::Macro;
use crate::compiler::session::{Request, Source};
use crate::output::Format;
use crate::output::depfile::{Depfile, Rule};
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What the permutations of one shader have in common.
#[derive(Debug)]
pub struct Shader {
    /// The start of its units' keys.
    pub name: String,
    pub request: Request,
    /// Sorted by name. The last changes fastest from one permutation to the next.
    pub axes: Vec<Axis>,
    pub products: Products,
    recipe: u64,
}

/// What is written for each unit.
#[derive(Clone, Debug, Default, Hash)]
pub struct Products {
    pub module: Option<Format>,
    pub depfile: DepfileChoice,
    pub reflection: bool,
    /// The bundles that the module goes into.
    pub bundles: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, Hash)]
pub enum DepfileChoice {
    #[default]
    None,
    BesideModule,
    Given(Depfile),
}

impl Shader {
    pub fn new(name: String, request: Request, axes: Vec<Axis>, products: Products) -> Shader {
        let recipe = stable_hash((&request, &products));
        Shader { name, request, axes, products, recipe }
    }

    /// The main source file, as typed.
    pub fn file(&self) -> &Path {
        let (Source::File(path) | Source::Text { name: path, .. }) = &self.request.sources[0];
        path
    }

    pub fn source(&self) -> PathBuf {
        self.request.directory.join(self.file())
    }

    pub fn has_source_of(&self, other: &Shader) -> bool {
        std::ptr::eq(self, other)
            || (self.file() == other.file()
                && (self.file().is_absolute() || self.request.directory == other.request.directory))
    }

    /// For each axis, the index of its choice in a permutation.
    pub fn coordinates(&self, permutation: u32) -> impl Iterator<Item = usize> {
        let mut stride: usize = self.axes.iter().map(|axis| axis.choices.len()).product();
        self.axes.iter().map(move |axis| {
            stride /= axis.choices.len();
            permutation as usize / stride % axis.choices.len()
        })
    }

    pub fn choices(&self, permutation: u32) -> impl Iterator<Item = (&Axis, &Choice)> {
        let pairs = self.axes.iter().zip(self.coordinates(permutation));
        pairs.map(|(axis, index)| (axis, &axis.choices[index]))
    }

    /// The axes that are defined in a permutation, with their values.
    pub fn labels(&self, permutation: u32) -> impl Iterator<Item = (&str, &str)> {
        let choices = self.choices(permutation);
        choices.filter_map(|(axis, choice)| Some((axis.name.as_str(), choice.label.as_deref()?)))
    }

    pub fn key(&self, permutation: u32) -> String {
        crate::pack::key(&self.name, &self.labels(permutation).collect::<Vec<_>>())
    }
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub shader: Arc<Shader>,
    pub permutation: u32,
    /// Where the module goes, or would go; the unit's other files are named after it.
    pub path: Arc<Path>,
    /// Tells the unit from all others, from one run to the next.
    pub id: u64,
    /// Changes when anything but the sources does that the unit's files depend on.
    pub recipe: u64,
    /// Whether this run is to make it.
    pub is_selected: bool,
}

impl Unit {
    pub fn new(shader: Arc<Shader>, permutation: u32, path: Arc<Path>) -> Unit {
        let choices: Vec<_> = shader.choices(permutation).map(|(_, choice)| choice.hash).collect();
        let labels: Vec<_> = shader.labels(permutation).collect();
        let id = stable_hash((&shader.name, labels, path.as_os_str()));
        let recipe = stable_hash((shader.recipe, choices));
        Unit { shader, permutation, path, id, recipe, is_selected: true }
    }

    /// The unit's name, and its key in a pack.
    pub fn key(&self) -> String {
        self.shader.key(self.permutation)
    }

    pub fn request(&self) -> Cow<'_, Request> {
        let mut request = Cow::Borrowed(&self.shader.request);
        for setting in self.shader.choices(self.permutation).flat_map(|(_, choice)| &choice.macros)
        {
            set_macro(&mut request.to_mut().options.preprocessor.macros, setting);
        }
        request
    }

    /// What sets the unit apart in its family: its axes, or else its macros.
    pub fn traits(&self) -> Vec<(&str, &str)> {
        if !self.shader.axes.is_empty() {
            return self.shader.labels(self.permutation).collect();
        }
        let macros = self.shader.request.options.preprocessor.macros.iter();
        let defined = macros.filter_map(|setting| match setting {
            Macro::Define { name, value } => Some((name.as_str(), value.as_str())),
            Macro::Undefine { .. } => None,
        });
        defined.collect()
    }

    pub fn depfile(&self) -> Option<Cow<'_, Depfile>> {
        match &self.shader.products.depfile {
            DepfileChoice::None => None,
            DepfileChoice::Given(depfile) => Some(Cow::Borrowed(depfile)),
            DepfileChoice::BesideModule => Some(Cow::Owned(Depfile {
                path: self.path.with_added_extension("d"),
                rule: Rule::absolute(&self.path),
            })),
        }
    }

    pub fn reflection_file(&self) -> Option<PathBuf> {
        self.shader.products.reflection.then(|| self.path.with_added_extension("json"))
    }

    /// The files that are the unit's own.
    pub fn files(&self) -> impl Iterator<Item = Cow<'_, Path>> {
        let module = self.shader.products.module.as_ref().map(|_| Cow::Borrowed(&*self.path));
        let depfile = self.depfile().map(|depfile| depfile.path.clone());
        module
            .into_iter()
            .chain([depfile, self.reflection_file()].into_iter().flatten().map(Cow::Owned))
    }
}
