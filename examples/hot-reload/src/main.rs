//! Renders a shader with Vulkan, edits its header as an artist would, and renders what the watcher
//! then delivers. It needs a driver, but no window:
//!
//! ```sh
//! cargo run -p hot-reload -- FOLDER    # writes FOLDER/before.png and FOLDER/after.png
//! ```

#[expect(unsafe_code, reason = "every call of Vulkan is")]
mod renderer;

use anyhow::{Context, Result, ensure};
use renderer::{Renderer, SIZE};
use shaderc_watch::{Project, Watcher};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

const SHADERS: [(&str, &str); 3] = [
    ("screen.vert", include_str!("../shaders/screen.vert")),
    ("scene.frag", include_str!("../shaders/scene.frag")),
    ("material.glsl", include_str!("../shaders/material.glsl")),
];

const GOLD: &str = "const vec3 TINT = vec3(1.0, 0.58, 0.16);\nconst float METAL = 1.0;\n";

type Modules = HashMap<String, Arc<[u32]>>;

fn main() -> Result<()> {
    let pictures = PathBuf::from(env::args_os().nth(1).context("name a folder for the pictures")?);
    fs::create_dir_all(&pictures)?;
    let shaders = tempfile::tempdir()?;
    for (name, text) in SHADERS {
        fs::write(shaders.path().join(name), text)?;
    }

    let renderer = Renderer::new()?;
    let mut watcher = Watcher::start(Project::open(shaders.path())?)?;
    let mut modules = Modules::new();
    reload(&mut watcher, &mut modules)?;
    save(&renderer, &modules, &pictures.join("before.png"))?;

    let draft = shaders.path().join(".draft");
    fs::write(&draft, GOLD)?;
    fs::rename(&draft, shaders.path().join("material.glsl"))?;
    reload(&mut watcher, &mut modules)?;
    save(&renderer, &modules, &pictures.join("after.png"))
}

/// Waits for new modules. A game would call [`Watcher::poll`] once a frame, and on errors draw on
/// with the modules that it has.
fn reload(watcher: &mut Watcher, modules: &mut Modules) -> Result<()> {
    let update = watcher.next().context("the watcher has ended")?;
    update.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    ensure!(update.failed.is_empty(), "{:?} did not compile", update.failed);
    for (key, module) in update.changed {
        println!("loaded {key}");
        modules.insert(key, module);
    }
    Ok(())
}

fn save(renderer: &Renderer, modules: &Modules, path: &Path) -> Result<()> {
    let pixels = renderer.draw(&modules["screen.vert"], &modules["scene.frag"])?;
    let mut encoder = png::Encoder::new(fs::File::create(path)?, SIZE.width, SIZE.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}
