//! Expands a manifest over the files of its tree, into units.

use super::Project;
use super::finder::Finder;
use super::manifest::{Entry, Manifest, Name, Profile, Rule};
use super::settings::options;
use super::template::{self, Template};
use crate::compiler::options::Stage;
use crate::compiler::session::{Request, Source};
use crate::output::Format;
use crate::pack::embed::Container;
use crate::plan::{Bundle, DepfileChoice, Pipeline, Plan, Products, Shader, Unit};
use crate::problem::{Problem, Result};
use crate::{disk, spelling};
use indexmap::IndexMap;
use indicatif::HumanCount;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The most combinations of one shader's axes, before its rules thin them out.
const MAX_COMBINATIONS: u64 = 1 << 24;
const MAX_UNITS: u64 = 1 << 20;

pub fn out_folder(
    project: &Project,
    root: &Path,
    manifest: &Manifest,
    profile: &Profile,
) -> Result<PathBuf> {
    let folder = match (&project.out, profile.out.as_ref().or(manifest.out.as_ref())) {
        (Some(folder), _) => folder.clone(),
        (None, Some(name)) => {
            root.join(name.fill(&[("profile", &template::escape(&profile.name))])?)
        }
        (None, None) => root.to_owned(),
    };
    Ok(disk::real(&folder))
}

pub fn plan(
    project: &Project,
    manifest: &Manifest,
    profile: &Profile,
    finder: &Finder,
    out: &Path,
) -> Result<Plan> {
    let mut containers = manifest.output.bundles.clone();
    if let Some(name) = &project.pack {
        let container = Container::of(name.as_ref());
        containers.retain(|(other, _)| *other != container);
        containers.push((container, Template::new(name)));
    }
    let (plan, bundles) = Default::default();
    let mut expansion =
        Expansion { project, manifest, profile, finder, out, containers, plan, bundles };
    let whole_tree = [Entry::default()];
    let entries = if manifest.shaders.is_empty() { &whole_tree[..] } else { &manifest.shaders };
    let mut shaders = Vec::new();
    for entry in entries {
        shaders.extend(expansion.files_of(entry)?.into_iter().map(|file| (file, entry)));
    }
    shaders.sort_by_key(|&(file, _)| file);
    for (file, entry) in shaders {
        if entry.entry_points.is_empty() {
            expansion.add_shader(entry, file, None)?;
        }
        entry
            .entry_points
            .iter()
            .try_for_each(|name| expansion.add_shader(entry, file, Some(name)))?;
    }
    expansion.finish()
}

struct Expansion<'a> {
    project: &'a Project,
    manifest: &'a Manifest,
    profile: &'a Profile,
    finder: &'a Finder,
    out: &'a Path,
    containers: Vec<(Container, Template)>,
    plan: Plan,
    bundles: IndexMap<(PathBuf, Container), Vec<usize>>,
}

impl<'a> Expansion<'a> {
    fn files_of(&mut self, entry: &Entry) -> Result<BTreeSet<&'a Path>> {
        let known = &self.finder.files;
        let mut files: BTreeSet<&Path> = BTreeSet::new();
        if entry.files.is_empty() {
            files.extend(known.keys().map(PathBuf::as_path));
        }
        for pattern in &entry.files {
            let found: Vec<_> = match pattern.glob {
                None => known.get_key_value(Path::new(&pattern.text)).into_iter().collect(),
                Some(_) => {
                    let with_stage =
                        known.iter().filter(|(_, has_stage)| **has_stage || entry.stage.is_some());
                    with_stage.filter(|(file, _)| pattern.matches(file)).collect()
                }
            };
            if found.is_empty() {
                let problem =
                    Problem::new("no_shaders", format!("no shader matches `{}`", pattern.text));
                let problem = problem.at(Some(&pattern.place));
                if pattern.glob.is_none() {
                    let names: Vec<_> = known.keys().filter_map(|file| file.to_str()).collect();
                    return Err(problem.suggesting(&pattern.text, &names));
                }
                self.plan.problems.push(problem.warning());
            }
            files.extend(found.into_iter().map(|(file, _)| file.as_path()));
        }
        files.retain(|file| !entry.skip.iter().any(|pattern| pattern.matches(file)));
        Ok(files)
    }

    fn products(&self, bundles: Vec<PathBuf>) -> Products {
        let output = &self.manifest.output;
        let has_module = output.modules.unwrap_or(bundles.is_empty());
        Products {
            module: has_module.then_some(Format::Binary),
            depfile: if has_module && self.has_depfiles() {
                DepfileChoice::BesideModule
            } else {
                DepfileChoice::None
            },
            reflection: output.reflection || self.project.reflection,
            bundles,
        }
    }

    fn has_depfiles(&self) -> bool {
        self.manifest.output.depfiles || self.project.depfiles
    }

    fn add_shader(&mut self, entry: &Entry, file: &Path, entry_point: Option<&str>) -> Result<()> {
        let layers = [
            &self.manifest.settings,
            &self.profile.settings,
            &entry.settings,
            &self.project.settings,
        ];
        let mut options = options(file, entry.stage, entry_point, &layers);
        let mut axes = entry.axes.clone();
        for definition in &self.project.definitions {
            definition.apply(&mut axes, &mut options.preprocessor.macros);
        }
        axes.sort_by(|a, b| a.name.cmp(&b.name));

        let path = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let path = spelling::without_language(&path);
        let (folder, file_name) = path.rsplit_once('/').unwrap_or((".", path));
        let profile = template::escape(&self.profile.name);
        let mut fields = vec![
            ("path", path),
            ("dir", folder),
            ("stem", file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)),
            ("stage", options.stage.or(options.default_stage).map_or("glsl", Stage::extension)),
            ("entry", entry_point.unwrap_or("main")),
            ("profile", &profile),
        ];
        let default_name =
            Template::new(if entry.entry_points.len() > 1 { "{path}.{entry}" } else { "{path}" });
        let name = entry.name.as_ref().unwrap_or(&default_name).fill(&fields)?;
        fields.push(("name", &name));

        let bundles =
            self.containers.iter().map(|(_, name)| Ok(self.out.join(name.fill_file(&fields)?)));
        let products = self.products(bundles.collect::<Result<_>>()?);
        let request = Request {
            directory: self.finder.root.clone(),
            sources: vec![Source::File(file.into())],
            options,
        };
        let shader = Arc::new(Shader::new(name.clone(), request, axes, products));
        self.add_units(entry, &shader, &fields)
    }

    fn add_units(
        &mut self,
        entry: &Entry,
        shader: &Arc<Shader>,
        fields: &[(&str, &str)],
    ) -> Result<()> {
        let default_name = Template::new("{name}{permutation}.spv");
        let name =
            entry.output.as_ref().or(self.manifest.output.name.as_ref()).unwrap_or(&default_name);
        let name = name.bind(fields, shader)?;
        let permutations = permutations(entry, shader)?;
        let members = self.plan.units.len()..self.plan.units.len() + permutations.len();
        if members.end as u64 > MAX_UNITS {
            return Err(too_many(format!(
                "the project has more than {} units",
                HumanCount(MAX_UNITS)
            )));
        }
        let out = self.out;
        let unit = |text: &mut String, permutation| {
            text.clear();
            name.render(shader, permutation, text);
            Unit::new(shader.clone(), permutation, out.join(text).into())
        };
        self.plan
            .units
            .par_extend(permutations.into_par_iter().with_min_len(256).map_init(String::new, unit));
        for ((container, _), path) in self.containers.iter().zip(&shader.products.bundles) {
            self.bundles.entry((path.clone(), *container)).or_default().extend(members.clone());
        }
        Ok(())
    }

    fn finish(self) -> Result<Plan> {
        let has_depfile = self.has_depfiles();
        let mut plan = self.plan;
        let bundle = |((path, container), members): ((PathBuf, _), _)| Bundle {
            container,
            path: path.into(),
            has_depfile,
            members,
        };
        plan.bundles = self.bundles.into_iter().map(bundle).collect();
        for [vertex, fragment] in &self.manifest.pipelines {
            let pipeline = Pipeline {
                vertex: shader_named(&plan, vertex)?,
                fragment: shader_named(&plan, fragment)?,
            };
            plan.pipelines.push(pipeline);
        }
        if plan.units.is_empty() && plan.problems.is_empty() {
            let problem = Problem::new(
                "no_shaders",
                format!("{} has no shaders", disk::shown(&self.finder.root)),
            );
            let help = "a shader is named like x.frag, x.frag.glsl or x.frag.hlsl, or is a .glsl or .hlsl file with `#pragma shader_stage`";
            plan.problems.push(problem.help(help).warning());
        }
        Ok(plan)
    }
}

fn shader_named(plan: &Plan, name: &Name) -> Result<String> {
    let mut known: Vec<_> = plan.units.iter().map(|unit| &*unit.shader.name).collect();
    known.dedup();
    if known.contains(&&*name.text) {
        return Ok(name.text.clone());
    }
    let problem = Problem::new("unknown_shader", format!("no shader is named `{}`", name.text));
    Err(problem.at(name.place.as_ref()).suggesting(&name.text, &known))
}

fn too_many(message: String) -> Problem {
    Problem::new("too_many_permutations", message)
        .help("use fewer values, or join axes into named bundles")
}

/// The indices in the cross product that the entry's rules let through.
fn permutations(entry: &Entry, shader: &Shader) -> Result<Vec<u32>> {
    let count = shader
        .axes
        .iter()
        .fold(1, |count: u64, axis| count.saturating_mul(axis.choices.len() as u64));
    if count > MAX_COMBINATIONS {
        let (name, most) = (&shader.name, HumanCount(MAX_COMBINATIONS));
        return Err(too_many(format!("the axes of `{name}` have more than {most} combinations")));
    }
    let (only, exclude) = (Tests::new(&entry.only, shader), Tests::new(&entry.exclude, shader));
    let is_kept =
        |&index: &u32| (only.0.is_empty() || only.matches(index)) && !exclude.matches(index);
    Ok((0..count as u32).into_par_iter().with_min_len(4096).filter(is_kept).collect())
}

/// Rules in a form that is quick to try. Each is a list of axes, given by how many permutations
/// pass before the axis changes, and by which of its choices match.
struct Tests(Vec<Vec<(u32, Vec<bool>)>>);

impl Tests {
    fn new(rules: &[Rule], shader: &Shader) -> Tests {
        let test = |(name, labels): &(String, Vec<Option<String>>)| {
            let index = shader.axes.iter().position(|axis| axis.name == *name)?;
            let stride =
                shader.axes[index + 1..].iter().map(|axis| axis.choices.len() as u32).product();
            Some((
                stride,
                shader.axes[index]
                    .choices
                    .iter()
                    .map(|choice| labels.contains(&choice.label))
                    .collect(),
            ))
        };
        Tests(rules.iter().map(|rule| rule.iter().filter_map(test).collect()).collect())
    }

    fn matches(&self, permutation: u32) -> bool {
        let passes = |(stride, choices): &(u32, Vec<bool>)| {
            choices[(permutation / stride) as usize % choices.len()]
        };
        self.0.iter().any(|rule| rule.iter().all(passes))
    }
}
