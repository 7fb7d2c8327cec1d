//! `shaders.toml`, checked and in plain data. docs/manifest.md describes it.

mod node;
mod shader;

pub use shader::{Entry, Pattern, Rule};

use super::settings::{
    CONVENTIONS, DEBUG_LEVELS, LANGUAGES, OPTIMIZATION_LEVELS, REGISTER_CLASSES, SWITCHES,
    Settings, TARGETS,
};
use super::template::Template;
use crate::compiler::options::{BindingShift, DebugInfo, HlslVersion, OptimizationLevel};
use crate::compiler::session::FileSystem;
use crate::disk::RegularFiles;
use crate::pack::embed::Container;
use crate::problem::{Place, Problem, Result};
use crate::spelling;
use node::{Node, Table};
use std::io::ErrorKind;
use std::path::Path;

const VERSION: i128 = 1;

#[derive(Default)]
pub struct Manifest {
    pub settings: Settings,
    pub out: Option<Template>,
    pub output: Output,
    default_profile: Option<Name>,
    profiles: Vec<Profile>,
    /// None at all stands for every shader of the tree.
    pub shaders: Vec<Entry>,
    /// The names of a vertex and a fragment shader.
    pub pipelines: Vec<[Name; 2]>,
}

/// A name that refers to something else, which may not exist.
#[derive(Default)]
pub struct Name {
    pub text: String,
    pub place: Option<Place>,
}

#[derive(Default)]
pub struct Output {
    pub name: Option<Template>,
    pub modules: Option<bool>,
    pub reflection: bool,
    pub depfiles: bool,
    pub bundles: Vec<(Container, Template)>,
}

#[derive(Clone)]
pub struct Profile {
    pub name: String,
    pub settings: Settings,
    pub out: Option<Template>,
}

impl Manifest {
    /// A tree without the file has the empty manifest.
    pub fn read(path: &Path) -> Result<Manifest> {
        match RegularFiles.read(path) {
            Ok(bytes) => Manifest::parse(path, &bytes),
            Err(error)
                if error.kind() == ErrorKind::NotFound && path.ends_with(super::MANIFEST) =>
            {
                Ok(Manifest::default())
            }
            Err(error) => Err(Problem::cannot_read(path, error)),
        }
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Manifest> {
        let text = encoding_rs::UTF_8.decode(bytes).0.into();
        node::read_file(&Place { path: path.into(), text, span: 0..0 }, manifest)
    }

    /// The profile that is asked for, else the default one. `debug` and `release` always exist.
    pub fn profile(&self, asked: Option<&str>) -> Result<Profile> {
        let default = self.default_profile.as_ref().filter(|_| asked.is_none());
        let name = asked.or(default.map(|name| &*name.text)).unwrap_or("default");
        let built_in = |name: &str, debug, optimize| Profile {
            name: name.to_owned(),
            settings: Settings { debug, optimize, ..Settings::default() },
            out: None,
        };
        let built_in = [
            built_in("default", None, None),
            built_in("debug", Some(DebugInfo::Lines), Some(OptimizationLevel::None)),
            built_in("release", None, Some(OptimizationLevel::Performance)),
        ];
        let all = || self.profiles.iter().chain(&built_in);
        all().find(|profile| profile.name == name).cloned().ok_or_else(|| {
            let known: indexmap::IndexSet<_> = all().map(|profile| &*profile.name).collect();
            Problem::new("unknown_profile", format!("there is no profile `{name}`"))
                .at(default.and_then(|name| name.place.as_ref()))
                .suggesting(name, &Vec::from_iter(known))
        })
    }
}

impl Settings {
    /// Reads TOML that has only the keys of settings.
    pub fn parse(toml: &str) -> Result<Settings> {
        let file = Place { path: Path::new("<settings>").into(), text: toml.into(), span: 0..0 };
        node::read_file(&file, settings)
    }
}

fn manifest(table: &mut Table) -> Result<Manifest> {
    table.get("version", |node| match node.integer()? {
        VERSION => Ok(()),
        other => Err(node
            .problem(format!("this release reads version {VERSION} of the manifest, not {other}"))
            .help("upgrade shaderc-watch")),
    })?;
    let profile = |key: node::Key, node: Node| {
        node.table(|table| {
            Ok(Profile {
                name: key.name.to_owned(),
                settings: settings(table)?,
                out: table.get("out", template)?,
            })
        })
    };
    let pipeline =
        |table: &mut Table| Ok([table.require("vertex", name)?, table.require("fragment", name)?]);
    Ok(Manifest {
        settings: settings(table)?,
        out: table.get("out", template)?,
        output: table.get("output", |node| node.table(output))?.unwrap_or_default(),
        default_profile: table.get("default-profile", name)?,
        profiles: table.get("profile", |node| node.pairs(profile))?.unwrap_or_default(),
        shaders: table.list("shader", |node| node.table(shader::entry))?,
        pipelines: table.list("pipeline", |node| node.table(pipeline))?,
    })
}

fn name(node: Node) -> Result<Name> {
    Ok(Name { text: node.string()?.to_owned(), place: Some(node.place()) })
}

fn template(node: Node) -> Result<Template> {
    Ok(Template { text: node.path()?, place: Some(node.place()) })
}

fn output(table: &mut Table) -> Result<Output> {
    let mut output = Output {
        name: table.get("name", template)?,
        modules: table.get("modules", Node::boolean)?,
        reflection: table.get("reflection", Node::boolean)?.unwrap_or(false),
        depfiles: table.get("depfiles", Node::boolean)?.unwrap_or(false),
        bundles: Vec::new(),
    };
    for (key, container) in
        [("pack", Container::Pack), ("c", Container::C), ("rust", Container::Rust)]
    {
        output.bundles.extend(table.get(key, template)?.map(|name| (container, name)));
    }
    Ok(output)
}

fn settings(table: &mut Table) -> Result<Settings> {
    let versions = ["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"];
    let mut settings = Settings {
        include: table.list("include", |node| Ok(node.path()?.into()))?,
        defines: table.get("defines", shader::defines)?.unwrap_or_default(),
        target: table.get("target", |node| node.word("a target", TARGETS, spelling::target))?,
        spirv: table.get("spirv", |node| {
            node.word("a version of SPIR-V", &versions, spelling::spirv_version)
        })?,
        optimize: table
            .get("optimize", |node| node.one_of("a level of optimisation", OPTIMIZATION_LEVELS))?,
        debug: table
            .get("debug", |node| node.one_of("a level of debug information", DEBUG_LEVELS))?,
        is_hlsl: table.get("language", |node| node.one_of("a language", LANGUAGES))?,
        conventions: table.get("conventions", |node| node.one_of("a compiler", CONVENTIONS))?,
        hlsl_version: table
            .get("hlsl-version", |node| node.one_of("a version", HlslVersion::ALL))?,
        register_shifts: table
            .get("register-shifts", |node| node.table(register_shifts))?
            .unwrap_or_default(),
        switches: Vec::new(),
    };
    for &(key, switch) in SWITCHES {
        settings.switches.extend(table.get(key, Node::boolean)?.map(|on| (switch, on)));
    }
    Ok(settings)
}

fn register_shifts(table: &mut Table) -> Result<Vec<BindingShift>> {
    let number = |node: Node| {
        u32::try_from(node.integer()?).map_err(|_| node.problem("expected a binding number"))
    };
    let mut shifts = Vec::new();
    for &(class, kind) in REGISTER_CLASSES {
        shifts.extend(table.get(class, number)?.map(|by| BindingShift {
            kind,
            stage: None,
            set: None,
            by,
        }));
    }
    Ok(shifts)
}
