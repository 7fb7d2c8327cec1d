//! The other programs that are run: shaderc-watch itself, glslc, and those in `native/`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::unit::{Unit, project_path};

/// Runs `command` to its end, and fails with what it said if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed ({}):\n{said}", output.status);
    Ok(())
}

/// The shaderc-watch that was built with this program.
pub fn product() -> Result<Command> {
    Ok(Command::new(built_beside(&format!("shaderc-watch{}", env::consts::EXE_SUFFIX))?))
}

fn built_beside(name: &str) -> Result<PathBuf> {
    let path = env::current_exe()?.with_file_name(name);
    ensure!(path.is_file(), "there is no {}: build it with the same profile", path.display());
    Ok(path)
}

pub fn glslc(unit: &Unit, output: &Path) -> Result<()> {
    run(Command::new("glslc").args(unit.flags()).arg(&unit.file).arg("-o").arg(output))
}

/// glslc's module.
pub fn reference_module(unit: &Unit) -> Result<Vec<u8>> {
    let output = tempfile::NamedTempFile::new()?;
    glslc(unit, output.path())?;
    Ok(std::fs::read(output)?)
}

/// The folder that has glslc in its `bin`. Headers and libraries are looked for there first.
pub fn sdk() -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let glslc = env::split_paths(&path).find_map(|folder| folder.join("glslc").canonicalize().ok());
    let sdk = glslc.as_deref().and_then(|glslc| glslc.ancestors().nth(2));
    Ok(sdk.context("glslc is not installed")?.to_owned())
}

/// A program of `native/`, compiled into a folder that lasts as long as this.
pub struct Native(tempfile::TempDir);

impl Native {
    pub fn libshaderc_batch() -> Result<Native> {
        Native::build("c++", "libshaderc-batch.cpp", &["-std=c++20", "-pthread", "-lshaderc"])
    }

    /// The same program, linked to our C library.
    pub fn our_batch() -> Result<Native> {
        let name = format!("{}shaderc{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
        let library = built_beside(&name)?;
        let flags = ["-std=c++20", "-pthread", &library.to_string_lossy()];
        let native = Native::build("c++", "libshaderc-batch.cpp", &flags)?;
        // Under the name that the loader asks for.
        std::fs::copy(library, native.0.path().join(name + ".1"))?;
        Ok(native)
    }

    pub fn libshaderc_latency() -> Result<Native> {
        Native::build("c++", "libshaderc-latency.cpp", &["-std=c++20", "-lshaderc"])
    }

    pub fn referee() -> Result<Native> {
        Native::build("c++", "referee.cpp", &["-std=c++20", "-lshaderc", "-lSPIRV-Tools-shared"])
    }

    pub fn vulkan_host() -> Result<Native> {
        Native::build("cc", "vulkan-host.c", &["-std=c17", "-lvulkan"])
    }

    fn build(compiler: &str, source: &str, flags: &[&str]) -> Result<Native> {
        let (sdk, folder) = (sdk()?, tempfile::tempdir()?);
        let sdk = sdk.display();
        run(Command::new(compiler)
            .arg(project_path("benches/native").join(source))
            .args(["-O2", "-Wall", "-Wextra", "-Werror", "-o"])
            .arg(folder.path().join("program"))
            .args([
                format!("-I{sdk}/include"),
                format!("-L{sdk}/lib"),
                format!("-Wl,-rpath,{}:{sdk}/lib", folder.path().display()),
            ])
            .args(flags)
            .stdin(Stdio::null()))?;
        Ok(Native(folder))
    }

    pub fn command(&self) -> Command {
        Command::new(self.0.path().join("program"))
    }
}
