//! Asks libshaderc and SPIRV-Tools' validator for their verdicts, through `native/referee.cpp`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Stdio};

use anyhow::Result;

use super::Subject;
use crate::tools::Native;

pub enum Verdict {
    Valid,
    /// There is a module, of which the validator says this.
    Invalid(String),
    Refused(String),
    /// The referee died, ran out of time or printed something else.
    Crashed,
}

pub struct Referee<'a> {
    program: &'a Native,
    process: Child,
}

impl<'a> Referee<'a> {
    pub fn start(program: &'a Native) -> Result<Self> {
        let mut command = program.command();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        Ok(Referee { program, process: command.spawn()? })
    }

    pub fn validate(&mut self, vulkan: u8, words: &[u32]) -> Result<Verdict> {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        self.ask(&[b"validate", &[b'0' + vulkan], &bytes])
    }

    /// Compiles `subject`, with `text` in the place of one of its files.
    pub fn compile(&mut self, subject: &Subject, edited: &Path, text: &str) -> Result<Verdict> {
        self.ask(&[
            b"compile",
            &[b'0' + subject.vulkan],
            &[b'0' + u8::from(subject.automatic)],
            subject.unit.stage().map_or("", |stage| stage.extension()).as_bytes(),
            subject.unit.file.as_os_str().as_encoded_bytes(),
            edited.as_os_str().as_encoded_bytes(),
            text.as_bytes(),
        ])
    }

    fn ask(&mut self, fields: &[&[u8]]) -> Result<Verdict> {
        let Ok((verdict, reason)) = self.exchange(fields) else {
            *self = Referee::start(self.program)?;
            return Ok(Verdict::Crashed);
        };
        Ok(match verdict.as_str() {
            "valid" => Verdict::Valid,
            "invalid" => Verdict::Invalid(reason),
            _ => Verdict::Refused(reason),
        })
    }

    fn exchange(&mut self, fields: &[&[u8]]) -> io::Result<(String, String)> {
        let Child { stdin: Some(input), stdout: Some(output), .. } = &mut self.process else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let mut request = Vec::new();
        for field in fields {
            writeln!(request, "{}", field.len())?;
            request.extend_from_slice(field);
        }
        input.write_all(&request)?;
        let mut output = BufReader::new(output);
        Ok((read_field(&mut output)?, read_field(&mut output)?))
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn read_field(output: &mut BufReader<impl Read>) -> io::Result<String> {
    let mut length = String::new();
    output.read_line(&mut length)?;
    let mut bytes = vec![0; length.trim().parse().map_err(io::Error::other)?];
    output.read_exact(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
