//! Runs HLSL compute shaders whose comments say what they must write.
//!
//! | comment | meaning |
//! |---|---|
//! | `// = 1, -2, 0.5, 0xff` | the next words of the buffer at binding 0; with a point, a `float` |
//! | `// storage 1: 4, 2.5` or `// uniform 1: ...` | a buffer of set 0, with its first words |
//! | `// push: 4, 2.5` | the push constants |
//! | `// dxc: -HV 2018` | more arguments |
//! | `// glslc: -fhlsl-16bit-types` | the same, and the `glslc` command compiles it |
//!
//! One workgroup runs, unoptimised and optimised. Each module must also pass spirv-val.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::Device;
use crate::tools::{self, Native};
use crate::unit::files_under;

const BUFFER_WORDS: usize = 1024;
/// What the results hold until they are written.
const UNWRITTEN: u32 = 0xdead_beef;
/// A driver may round its functions differently.
const TOLERANCE: f32 = 1e-4;

/// A command of the product, with its flag for the output and those of its two levels.
struct Tool {
    command: &'static str,
    output: &'static str,
    levels: [&'static str; 2],
}

const DXC: Tool = Tool {
    command: "dxc -spirv -T cs_6_8 -fspv-target-env=vulkan1.2",
    output: "-Fo",
    levels: ["-O0", "-O3"],
};
const GLSLC: Tool = Tool {
    command: "glslc -x hlsl -fshader-stage=comp --target-env=vulkan1.2",
    output: "-o",
    levels: ["-O0", "-O"],
};

#[derive(Clone, Copy, Debug)]
enum Word {
    Integer(i32),
    Real(f32),
}

impl Word {
    fn parse(text: &str) -> Result<Word> {
        Ok(match text.strip_prefix("0x") {
            Some(digits) => Word::Integer(u32::from_str_radix(digits, 16)? as i32),
            None if text.contains('.') => Word::Real(text.parse()?),
            None => Word::Integer(text.parse::<i64>()? as i32),
        })
    }

    fn bytes(self) -> [u8; 4] {
        match self {
            Word::Integer(value) => value.to_ne_bytes(),
            Word::Real(value) => value.to_ne_bytes(),
        }
    }

    /// What the bytes hold, unless that is this word.
    fn mismatch(self, bytes: [u8; 4]) -> Option<Word> {
        let (integer, real) = (i32::from_ne_bytes(bytes), f32::from_ne_bytes(bytes));
        match self {
            Word::Integer(wanted) if integer == wanted => None,
            Word::Integer(_) => Some(Word::Integer(integer)),
            Word::Real(wanted) if (real - wanted).abs() <= TOLERANCE * wanted.abs().max(1.0) => {
                None
            }
            Word::Real(_) => Some(Word::Real(real)),
        }
    }
}

fn words(list: &str) -> Result<Vec<Word>> {
    list.split(',').map(|text| Word::parse(text.trim()).context(text.to_owned())).collect()
}

fn bytes(list: &str) -> Result<Vec<u8>> {
    Ok(words(list)?.into_iter().flat_map(Word::bytes).collect())
}

struct Case<'a> {
    tool: &'static Tool,
    arguments: &'a str,
    /// Each with its line.
    expected: Vec<(usize, Word)>,
    device: Device,
}

impl<'a> Case<'a> {
    fn read(text: &'a str, host: &Native) -> Result<Case<'a>> {
        let device = Device::open(host, &[])?;
        let mut case = Case { tool: &DXC, arguments: "", expected: Vec::new(), device };
        case.device.bind_buffer(
            (0, 0),
            "storage",
            &UNWRITTEN.to_ne_bytes().repeat(BUFFER_WORDS),
        )?;
        for (number, line) in (1..).zip(text.lines()) {
            if let Some((_, comment)) = line.split_once("// ") {
                case.follow(number, comment).with_context(|| format!("line {number}"))?;
            }
        }
        ensure!(!case.expected.is_empty(), "no comment says what it must write");
        Ok(case)
    }

    fn follow(&mut self, line: usize, comment: &'a str) -> Result<()> {
        if let Some(list) = comment.strip_prefix("= ") {
            self.expected.extend(words(list)?.into_iter().map(|word| (line, word)));
        }
        let Some((head, rest)) = comment.split_once(':') else { return Ok(()) };
        match head.split_once(' ').unwrap_or((head, "")) {
            ("dxc", "") => self.arguments = rest,
            ("glslc", "") => (self.tool, self.arguments) = (&GLSLC, rest),
            ("push", "") => self.device.push_constants(&bytes(rest)?)?,
            (kind @ ("storage" | "uniform"), binding) => {
                let mut contents = bytes(rest)?;
                contents.resize(4 * BUFFER_WORDS, 0);
                self.device.bind_buffer((0, binding.parse()?), kind, &contents)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn check(&mut self, file: &Path, level: &str) -> Result<()> {
        let module = tempfile::NamedTempFile::new()?;
        let arguments = [self.tool.command, self.arguments, level, self.tool.output].join(" ");
        tools::run(
            tools::product()?.args(arguments.split_whitespace()).args([module.path(), file]),
        )?;
        let rules = ["--target-env", "vulkan1.2", "--scalar-block-layout"];
        tools::run(Command::new("spirv-val").args(rules).arg(module.path()))?;
        self.device.prepare_dispatch(&fs::read(module)?, 1)?;
        self.device.run()?;
        let results = self.device.read((0, 0))?;
        let wrong =
            self.expected.iter().zip(results.as_chunks().0).filter_map(|(wanted, &found)| {
                let (&(line, wanted), found) = (wanted, wanted.1.mismatch(found)?);
                Some(format!("line {line}: expected {wanted:?}, found {found:?}"))
            });
        let wrong: Vec<String> = wrong.collect();
        ensure!(wrong.is_empty(), wrong.join("\n"));
        Ok(())
    }
}

fn check(file: &Path, host: &Native) -> Result<()> {
    let text = fs::read_to_string(file)?;
    let mut case = Case::read(&text, host)?;
    case.tool.levels.into_iter().try_for_each(|level| case.check(file, level).context(level))
}

/// `root` is a shader, or a folder of them.
pub fn run(root: &Path) -> Result<()> {
    let mut files = files_under(root)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "hlsl"));
    ensure!(!files.is_empty(), "{} has no HLSL shaders", root.display());
    let host = Native::vulkan_host()?;
    let failure = |file: &_| {
        let error = check(file, &host).err()?;
        Some(format!("{}: {error:#}", file.display()))
    };
    let failures: Vec<String> = files.iter().map(AsRef::as_ref).filter_map(failure).collect();
    if !failures.is_empty() {
        bail!("{} of {} shaders failed\n{}", failures.len(), files.len(), failures.join("\n"));
    }
    println!("{} shaders write what they must", files.len());
    Ok(())
}
