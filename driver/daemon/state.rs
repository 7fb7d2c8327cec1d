//! What all clients of a daemon share. None of it is a client's own: buffers last for one request,
//! and the compiler knows text by its content.

use super::priority::Priority;
use super::rpc::Error;
use crate::api::{Files, Project, Units};
use crate::compiler::session::FileSystem;
use crate::compiler::{Compiler, Request, Sources};
use parking_lot::Mutex;
use serde::Serialize;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

/// How many projects' units are remembered.
const KEPT_PROJECTS: usize = 8;

/// A project's full path, and its profile.
type ProjectName = (PathBuf, Option<String>);

pub struct Daemon {
    pub compiler: Compiler,
    /// The threads of one client's requests, and of each build.
    pub jobs: NonZeroUsize,
    pub priority: Priority,
    pub counts: Counts,
    /// Where relative paths start.
    directory: PathBuf,
    /// No path of a request may lead out of the directory.
    pub is_fenced: bool,
    /// The last used is last.
    projects: Mutex<Vec<(ProjectName, Arc<Units>)>>,
}

/// For `status`.
#[derive(Default, Serialize)]
pub struct Counts {
    pub clients: Gauge,
    pub builds: Gauge,
    pub subscriptions: Gauge,
    pub compiles: AtomicU64,
}

/// How many of something there are at present.
#[derive(Default, Serialize)]
pub struct Gauge(AtomicUsize);

/// Counts as one while it lives.
pub struct Counted<'a>(&'a Gauge);

impl Gauge {
    pub fn enter(&self) -> Counted<'_> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Counted(self)
    }

    /// None if there are `limit` already.
    pub fn enter_below(&self, limit: usize) -> Option<Counted<'_>> {
        let earlier = self.0.fetch_add(1, Ordering::Relaxed);
        // If it is refused, dropping it takes the count back.
        let counted = Counted(self);
        (earlier < limit).then_some(counted)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Daemon {
    pub fn new(directory: PathBuf, jobs: NonZeroUsize, memory: usize) -> Daemon {
        let (priority, counts, projects) = Default::default();
        let compiler = Compiler::new(memory);
        Daemon { compiler, jobs, priority, counts, directory, is_fenced: false, projects }
    }

    /// The full form of a request's path.
    pub fn locate(&self, path: &Path) -> Result<PathBuf, Error> {
        let full = self.directory.join(path);
        if self.is_fenced && !is_inside(&full, &self.directory) {
            return Err(Error::params("the path leads out of the daemon's folder"));
        }
        Ok(full)
    }

    pub fn sources(&self, files: Files) -> Sources {
        if self.is_fenced {
            return Sources::Files(Arc::new(Fenced { files, fence: self.directory.clone() }));
        }
        files.into()
    }

    pub fn project(&self, path: &Path, profile: Option<&str>) -> Result<Project, Error> {
        Ok(profile.into_iter().fold(Project::open(self.locate(path)?)?, Project::profile))
    }

    /// The request of a unit, as the project's manifest is now.
    pub fn unit(&self, path: &Path, profile: Option<&str>, key: &str) -> Result<Request, Error> {
        let project = self.project(path, profile)?;
        let name = (project.defining_file().to_owned(), profile.map(str::to_owned));
        let known = self.projects.lock().iter().find(|it| it.0 == name).map(|it| it.1.clone());
        let units = match known.filter(|units| units.is_current_for(key)) {
            Some(units) => units,
            None => Arc::new(project.units()?),
        };
        let mut projects = self.projects.lock();
        projects.retain(|(known, _)| *known != name);
        projects.push((name, units.clone()));
        if projects.len() > KEPT_PROJECTS {
            projects.remove(0);
        }
        Ok(units.request(key)?)
    }
}

fn is_inside(path: &Path, fence: &Path) -> bool {
    path.starts_with(fence) && !path.components().any(|part| part == Component::ParentDir)
}

/// Has no file outside its folder.
struct Fenced {
    files: Files,
    fence: PathBuf,
}

impl FileSystem for Fenced {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if !is_inside(path, &self.fence) {
            return Err(io::ErrorKind::NotFound.into());
        }
        self.files.read(path)
    }
}
