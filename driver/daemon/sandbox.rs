//! A daemon in this process that cannot leave a temporary folder, for fuzzing the protocol.

use super::client::serve;
use super::state::Daemon;
use std::num::NonZeroUsize;
use std::{fs, io};

const FILES: [(&str, &str); 3] = [
    ("shaders.toml", "out = 'out'\n[[shader]]\nfiles = 'a.frag'\naxes = { N = [1, 2] }\n"),
    (
        "a.frag",
        "#version 450\n#include \"h.glsl\"\nlayout(location = 0) out float f;\nvoid main() { f = K * N; }\n",
    ),
    ("h.glsl", "const float K = 2.0;\n"),
];

/// Serves `input` as one client's, and gives what the daemon sent. The daemon's folder has
/// `a.frag`, its header `h.glsl`, and a manifest with the keys `a.frag:N=1` and `a.frag:N=2`.
pub fn serve_in_sandbox(mut input: &[u8]) -> io::Result<Vec<u8>> {
    // A subscription also watches the folder around its project.
    let around = tempfile::tempdir()?;
    let folder = around.path().canonicalize()?.join("project");
    fs::create_dir(&folder)?;
    FILES.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    let mut daemon = Daemon::new(folder, NonZeroUsize::MIN, 1 << 20);
    daemon.is_fenced = true;
    let mut output = Vec::new();
    serve(&daemon, &mut input, &mut output);
    Ok(output)
}
