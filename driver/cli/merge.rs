//! `merge`: joins packs into the file that one build would have written.

use crate::output::Written;
use crate::pack::embed::Container;
use crate::pack::file::{Contents, PackFile};
use crate::problem::{Problem, Result};
use std::path::{Path, PathBuf};

pub fn merge(packs: &[PathBuf], out: &Path) -> Result<()> {
    let open =
        |path: &PathBuf| PackFile::open(path).map_err(|error| Problem::cannot_read(path, error));
    let packs = packs.iter().map(open).collect::<Result<Vec<_>>>()?;
    let contents =
        Contents::new(packs.iter().flat_map(PackFile::entries).collect()).map_err(|key| {
            let problem =
                Problem::new("key_clash", format!("the packs have different modules for `{key}`"));
            problem.help("merge packs that were built from the same sources and options")
        })?;
    let container = Container::of(out);
    let written = Written::stream(out.into(), |writer| container.write(&contents, out, writer));
    written.map(drop).map_err(|error| Problem::cannot_write(out, error))
}
