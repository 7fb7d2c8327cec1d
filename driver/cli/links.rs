//! `links`: puts the program into a folder under the names of the tools that it stands in for.

use crate::disk::shown;
use crate::problem::{Problem, Result};
use crate::report::Reporter;
use std::path::Path;
use std::{env, fs, io};

pub fn make(folder: &Path, names: &[String], replaces: bool, reporter: &Reporter) -> Result<()> {
    let program = env::current_exe().map_err(|error| {
        Problem::new("no_program", format!("cannot find this program: {error}"))
    })?;
    let paths = names.iter().map(|name| folder.join(format!("{name}{}", env::consts::EXE_SUFFIX)));
    let is_missing = |path: &Path| !same_file::is_same_file(path, &program).unwrap_or(false);
    let is_taken = |path: &Path| path.symlink_metadata().is_ok();
    let missing = paths.clone().filter(|path| is_missing(path));
    if let Some(path) = missing.clone().find(|path| !replaces && is_taken(path)) {
        let problem = Problem::new("link_exists", format!("{} exists already", shown(&path)));
        return Err(problem.help("choose another folder, or replace it with `--force`"));
    }
    fs::create_dir_all(folder).map_err(|error| Problem::cannot_write(folder, error))?;
    for path in missing {
        let cleared = if is_taken(&path) { fs::remove_file(&path) } else { Ok(()) };
        let linked = cleared.and_then(|()| link(&program, &path));
        linked.map_err(|error| Problem::cannot_write(&path, error))?;
    }
    paths.for_each(|path| reporter.remark(&format!("{} is this program", shown(&path))));
    Ok(())
}

#[cfg(unix)]
fn link(program: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(program, path)
}

/// On Windows a symbolic link needs a privilege, and a hard link cannot leave its drive.
#[cfg(not(unix))]
fn link(program: &Path, path: &Path) -> io::Result<()> {
    fs::hard_link(program, path).or_else(|_| fs::copy(program, path).map(drop))
}
