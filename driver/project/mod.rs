//! Turns what the user points at (a tree, its manifest, or a compilation database) into a plan.

mod commands;
mod expand;
mod finder;
mod manifest;
mod permutations;
mod settings;
mod starter;
mod template;

pub use settings::{
    CONVENTIONS, DEBUG_LEVELS, Definition, OPTIMIZATION_LEVELS, Settings, TARGETS, options,
};
pub use starter::write_starter;

use crate::disk;
use crate::output::file::folder_of;
use crate::plan::{Plan, STATE_FOLDER, Shard};
use crate::problem::{Problem, Result};
use finder::Finder;
use manifest::Manifest;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = "shaders.toml";

/// Where the units come from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// The shaders in a folder, as its manifest says if it has one.
    Tree {
        root: PathBuf,
        manifest: PathBuf,
        /// The link that the folder was given by, which may come to lead elsewhere.
        link: Option<PathBuf>,
    },
    Commands(PathBuf),
}

impl Origin {
    /// `path` is a folder or a manifest.
    pub fn tree(path: &Path) -> Result<Origin> {
        let real =
            std::fs::canonicalize(path).map_err(|error| Problem::cannot_read(path, error))?;
        if real.is_dir() {
            let link =
                path.file_name().map(|_| in_real_folder(path)).filter(|path| path.is_symlink());
            return Ok(Origin::Tree { manifest: real.join(MANIFEST), root: real, link });
        }
        if path.extension().is_none_or(|extension| extension != "toml") {
            let message = format!("{} is neither a folder nor a manifest", disk::shown(path));
            let help = "compile one file with `shaderc-watch glslc`, and a compilation database with `--commands`";
            return Err(Problem::new("not_a_project", message).help(help));
        }
        let manifest = in_real_folder(path);
        Ok(Origin::Tree { root: folder_of(&manifest).to_owned(), manifest, link: None })
    }

    pub fn commands(database: &Path) -> Result<Origin> {
        std::fs::metadata(database).map_err(|error| Problem::cannot_read(database, error))?;
        Ok(Origin::Commands(in_real_folder(database)))
    }

    /// The folder that the project's relative paths start from.
    pub fn folder(&self) -> &Path {
        match self {
            Origin::Tree { root, .. } => root,
            Origin::Commands(database) => folder_of(database),
        }
    }
}

/// The full path of a file, which may itself be a link that is to be followed anew each time.
fn in_real_folder(file: &Path) -> PathBuf {
    disk::real(folder_of(file)).join(file.file_name().unwrap_or_default())
}

/// All that the command line says about what to build.
#[derive(Clone, Debug)]
pub struct Project {
    pub origin: Origin,
    pub profile: Option<String>,
    /// These win over the manifest's.
    pub settings: Settings,
    pub definitions: Vec<Definition>,
    pub out: Option<PathBuf>,
    pub pack: Option<String>,
    pub reflection: bool,
    pub depfiles: bool,
    pub shard: Option<Shard>,
}

/// What planning looked at, which is what can change the plan.
#[derive(Default)]
pub struct Footprint {
    /// Files that were read or looked for.
    pub files: Vec<PathBuf>,
    /// None for a compilation database.
    pub finder: Option<Finder>,
}

/// Plans a tree that is not on disk, from its manifest and the names of its shaders.
pub fn plan_in_memory(manifest: &[u8], root: &Path, files: &[&str], out: &Path) -> Result<Plan> {
    let origin = Origin::Tree { root: root.to_owned(), manifest: root.join(MANIFEST), link: None };
    let manifest = Manifest::parse(&root.join(MANIFEST), manifest)?;
    let mut finder = Finder::empty(root, &manifest);
    finder.files.extend(files.iter().map(|&file| (file.into(), true)));
    let plan =
        expand::plan(&Project::new(origin), &manifest, &manifest.profile(None)?, &finder, out)?;
    Ok(Plan { state_file: out.join(STATE_FOLDER).join("state"), ..plan })
}

impl Project {
    /// The project as its manifest has it.
    pub fn new(origin: Origin) -> Project {
        let (profile, settings, definitions, out, pack, reflection, depfiles, shard) =
            Default::default();
        Project { origin, profile, settings, definitions, out, pack, reflection, depfiles, shard }
    }

    /// Gives the footprint also with an error, since a change there may mend it.
    pub fn plan(&self) -> (Result<Plan>, Footprint) {
        let mut footprint = Footprint::default();
        let plan = match &self.origin {
            Origin::Tree { root, manifest, link: None } => {
                self.plan_tree(root, manifest, manifest, &mut footprint)
            }
            Origin::Tree { manifest, link: Some(link), .. } => {
                footprint.files.push(link.clone());
                let root = disk::real(link);
                self.plan_tree(&root, &root.join(MANIFEST), manifest, &mut footprint)
            }
            Origin::Commands(database) => {
                commands::plan(database, &mut footprint.files).map(|plan| {
                    let folder = folder_of(database);
                    Plan { state_file: self.state_file(folder, database, None), ..plan }
                })
            }
        };
        let finish = |mut plan: Plan| {
            plan.check_clashes(&footprint.files)?;
            self.shard.into_iter().for_each(|shard| plan.keep_shard(shard));
            Ok(plan)
        };
        (plan.and_then(finish), footprint)
    }

    /// `identity` is the manifest's path when the project was opened, and names its state.
    fn plan_tree(
        &self,
        root: &Path,
        manifest_path: &Path,
        identity: &Path,
        footprint: &mut Footprint,
    ) -> Result<Plan> {
        footprint.files.push(manifest_path.to_owned());
        let manifest = Manifest::read(manifest_path)?;
        let profile = manifest.profile(self.profile.as_deref())?;
        let out = expand::out_folder(self, root, &manifest, &profile)?;
        let finder = footprint.finder.insert(Finder::new(root, &out, &manifest)?);
        let mut plan = expand::plan(self, &manifest, &profile, finder, &out)?;
        plan.state_file = self.state_file(&out, identity, Some(&profile.name));
        plan.out = Some(out).filter(|out| !root.starts_with(out));
        Ok(plan)
    }

    /// Each project, profile and shard has a state of its own, so that several can share a folder
    /// without taking each other's outputs for leftovers. A copy of the folder has none.
    fn state_file(&self, folder: &Path, origin: &Path, profile: Option<&str>) -> PathBuf {
        let shard = self.shard.map(|shard| (shard.number, shard.count));
        let name = xxhash_rust::xxh3::xxh3_64(
            format!("{origin:?} {folder:?} {profile:?} {shard:?}").as_bytes(),
        );
        folder.join(STATE_FOLDER).join(format!("{name:016x}.state"))
    }
}
