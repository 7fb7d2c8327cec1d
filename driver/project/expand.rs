//! Expands a manifest over the files of its tree, into units.

use super::Project;
use super::finder::Finder;
use super::manifest::{Entry, Manifest, Name, Pattern, Profile};
use super::permutations::Tally;
use super::settings::options;
use super::template::{self, Template};
use crate::compiler::options::{Macro, Stage};
use crate::compiler::session::{Request, Source};
use crate::output::Format;
use crate::pack::embed::Container;
use crate::plan::{Axis, Bundle, DepfileChoice, Pipeline, Plan, Products, Shader, Unit, set_macro};
use crate::problem::{Problem, Result};
use crate::{disk, spelling};
use indexmap::IndexMap;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
    let mut plan = Plan { problems: finder.problems.clone(), ..Plan::default() };
    let whole_tree = [Entry::default()];
    let entries = if manifest.shaders.is_empty() { &whole_tree[..] } else { &manifest.shaders };
    let expansion = Expansion { project, manifest, profile, finder, out, containers };
    let mut tally = Tally::default();
    let group = |entry| expansion.group(entry, &mut tally, &mut plan.problems);
    let groups = entries.iter().map(group).collect::<Result<Vec<_>>>()?;

    let mut sources = Vec::from_iter(groups.iter().flat_map(Group::sources));
    sources.sort_by_key(|source| source.file);
    let shaders = sources.par_iter().with_min_len(64).map(|source| expansion.units(source));
    let mut bundles = IndexMap::<_, Vec<_>>::new();
    for units in shaders.collect::<Vec<_>>() {
        let (shader, mut units) = units?;
        let members = plan.units.len()..plan.units.len() + units.len();
        for ((container, _), path) in expansion.containers.iter().zip(&shader.products.bundles) {
            bundles.entry((path.clone(), *container)).or_default().extend(members.clone());
        }
        plan.units.append(&mut units);
    }
    let bundle = |((path, container), members): ((PathBuf, _), _)| Bundle {
        container,
        path: path.into(),
        has_depfile: expansion.has_depfiles(),
        members,
    };
    plan.bundles = bundles.into_iter().map(bundle).collect();
    expansion.finish(plan)
}

/// An entry of the manifest, with what its shaders have in common.
struct Group<'a> {
    entry: &'a Entry,
    files: Vec<&'a Path>,
    /// Sorted by name.
    axes: Vec<Axis>,
    /// Those of the command line that are no axes.
    macros: Vec<Macro>,
    permutations: Vec<u32>,
}

/// What one shader is made from.
struct ShaderSource<'a> {
    group: &'a Group<'a>,
    file: &'a Path,
    entry_point: Option<&'a str>,
}

impl Group<'_> {
    fn sources(&self) -> impl Iterator<Item = ShaderSource<'_>> {
        let names = &self.entry.entry_points;
        self.files.iter().flat_map(move |&file| {
            let entry_points =
                (0..names.len().max(1)).map(|index| names.get(index).map(|it| &**it));
            entry_points.map(move |entry_point| ShaderSource { group: self, file, entry_point })
        })
    }
}

struct Expansion<'a> {
    project: &'a Project,
    manifest: &'a Manifest,
    profile: &'a Profile,
    finder: &'a Finder,
    out: &'a Path,
    containers: Vec<(Container, Template)>,
}

impl<'a> Expansion<'a> {
    fn group(
        &self,
        entry: &'a Entry,
        tally: &mut Tally,
        warnings: &mut Vec<Problem>,
    ) -> Result<Group<'a>> {
        let mut files = Vec::new();
        if entry.files.is_empty() {
            files.extend(self.finder.files.keys().map(PathBuf::as_path));
        }
        for pattern in &entry.files {
            files.extend(self.files_of(pattern, entry, warnings)?);
        }
        files.retain(|file| !entry.skip.iter().any(|pattern| pattern.matches(file)));
        files.sort();
        files.dedup();

        let (mut axes, mut macros) = (entry.axes.clone(), Vec::new());
        self.project
            .definitions
            .iter()
            .for_each(|definition| definition.apply(&mut axes, &mut macros));
        axes.sort_by(|a, b| a.name.cmp(&b.name));
        let shaders = files.len() * entry.entry_points.len().max(1);
        let place = entry.files.first().map(|pattern| &pattern.place);
        let permutations =
            tally.permutations(entry, &axes, shaders).map_err(|problem| problem.at(place))?;
        Ok(Group { entry, files, axes, macros, permutations })
    }

    fn files_of(
        &self,
        pattern: &Pattern,
        entry: &Entry,
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<&'a Path>> {
        let known = &self.finder.files;
        let is_taken = |(file, has_stage): &(&PathBuf, &bool)| {
            (**has_stage || entry.stage.is_some()) && pattern.matches(file)
        };
        let found: Vec<_> = match pattern.glob {
            None => known.get_key_value(Path::new(&pattern.text)).into_iter().collect(),
            Some(_) => known.iter().filter(is_taken).collect(),
        };
        if found.is_empty() {
            let problem =
                Problem::new("no_shaders", format!("no shader matches `{}`", pattern.text));
            let problem = problem.at(Some(&pattern.place));
            let names: Vec<_> = known.keys().filter_map(|file| file.to_str()).collect();
            match names.iter().find(|name| name.eq_ignore_ascii_case(&pattern.text)) {
                Some(name) => {
                    return Err(problem.help(format!("`{name}` differs only in letter case")));
                }
                None if pattern.glob.is_none() => {
                    return Err(problem.suggesting(&pattern.text, &names));
                }
                None => warnings.push(problem.warning()),
            }
        }
        Ok(found.into_iter().map(|(file, _)| file.as_path()).collect())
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

    fn units(&self, source: &ShaderSource) -> Result<(Arc<Shader>, Vec<Unit>)> {
        let &ShaderSource { group, file, entry_point } = source;
        let (entry, project) = (group.entry, self.project);
        let layers =
            [&self.manifest.settings, &self.profile.settings, &entry.settings, &project.settings];
        let mut options = options(file, entry.stage, entry_point, &layers);
        group
            .macros
            .iter()
            .for_each(|setting| set_macro(&mut options.preprocessor.macros, setting));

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
        let shader = Arc::new(Shader::new(name.clone(), request, group.axes.clone(), products));
        let units = self.permute(&shader, group, &fields)?;
        Ok((shader, units))
    }

    fn permute(
        &self,
        shader: &Arc<Shader>,
        group: &Group,
        fields: &[(&str, &str)],
    ) -> Result<Vec<Unit>> {
        let default_name = Template::new("{name}{permutation}.spv");
        let name = group.entry.output.as_ref().or(self.manifest.output.name.as_ref());
        let name = name.unwrap_or(&default_name).bind(fields, shader)?;
        let unit = |text: &mut String, &permutation| {
            text.clear();
            name.render(shader, permutation, text);
            Unit::new(shader.clone(), permutation, self.out.join(text).into())
        };
        Ok(group.permutations.par_iter().with_min_len(256).map_init(String::new, unit).collect())
    }

    fn finish(&self, mut plan: Plan) -> Result<Plan> {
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
