//! Makes a failing program small, by removing lines and blocks for as long as it still fails.

/// The smallest part of `program` that was found to fail.
pub fn reduce(program: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut lines: Vec<&str> = program.lines().filter(|line| !line.is_empty()).collect();
    loop {
        let before = lines.len();
        // Outer blocks go first, and uses before their declarations.
        for depth in 0..=lines.iter().map(|line| indentation(line)).max().unwrap_or(0) {
            for start in (0..lines.len()).rev() {
                let Some(end) =
                    removable(&lines, start).filter(|_| indentation(lines[start]) == depth)
                else {
                    continue;
                };
                let smaller = [&lines[..start], &lines[end..]].concat();
                if fails(&smaller.join("\n")) {
                    lines = smaller;
                }
            }
        }
        if lines.len() == before {
            return lines.join("\n") + "\n";
        }
    }
}

fn indentation(line: &str) -> usize {
    (line.len() - line.trim_start().len()) / 4
}

/// The end of the statement or declaration that starts at line `start`, if one does.
fn removable(lines: &[&str], start: usize) -> Option<usize> {
    let opened =
        |line: &str| line.matches('{').count() as isize - line.matches('}').count() as isize;
    let first = lines.get(start)?.trim_start();
    if first.starts_with(['}', '#']) || first.starts_with("layout(local") || opened(first) < 0 {
        return None;
    }
    let mut depth = 0;
    let last = lines[start..].iter().position(|line| {
        depth += opened(line);
        depth == 0
    });
    Some(start + last? + 1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_go_whole_and_their_last_lines_stay() {
        let program = "int f() {\n    if (a) {\n        b;\n    } else {\n        c;\n    }\n    bad;\nreturn 1; }\n";
        assert_eq!(
            super::reduce(program, |text| text.contains("bad")),
            "int f() {\n    bad;\nreturn 1; }\n"
        );
    }
}
