//! Random statements. Every loop ends, and every variable is written before it is read.

use super::generator::{Generator, Passing};
use super::types::{BOOL, INT, Scalar, Type, UINT, pick};

const DEPTH: usize = 3;
const DEEPEST_NESTING: usize = 5;

impl Generator {
    /// Some statements in a scope of their own, and then a use of the variables that they declare.
    pub(super) fn block(&mut self, statements: usize) {
        let outer = self.variables.len();
        self.indent += 1;
        for _ in 0..statements {
            self.statement();
        }
        for variable in self.variables.split_off(outer) {
            if self.random.u8(0..4) > 0 {
                self.observe(&variable.name, &variable.ty);
            }
        }
        self.indent -= 1;
    }

    fn short_block(&mut self) {
        let statements = self.random.usize(0..=3);
        self.block(statements);
    }

    /// Mixes a value into `hash`, which reaches the buffer.
    pub(super) fn observe(&mut self, name: &str, ty: &Type) {
        let mut hash = "hash".to_owned();
        for (scalar, leaf) in ty.leaves(name) {
            let exact = if scalar == Scalar::Float { format!("int({leaf} * 4.0)") } else { leaf };
            hash = format!("({hash} * 31u + uint({exact}))");
            self.spend(2);
        }
        self.line(&format!("hash = {hash};"));
    }

    fn statement(&mut self) {
        let can_nest = self.indent < DEEPEST_NESTING && self.has_budget();
        match self.random.u8(0..20) {
            0..=2 if can_nest => self.selection(),
            3..=4 if can_nest => self.repetition(),
            5 if can_nest => self.switch(),
            6..=7 => self.jump(),
            8..=10 if self.call().is_some() => {}
            11..=16 if self.assignment().is_some() => {}
            _ => {
                let ty = self.random_type();
                let value = self.expression(&ty, DEPTH);
                self.declare(ty, &value);
            }
        }
    }

    fn declare(&mut self, ty: Type, value: &str) {
        let name = self.fresh_name("v");
        match self.random.u8(0..12) {
            0 => self.line(&format!("{ty} {name}; {name} = {value};")),
            1 if !matches!(ty, Type::Struct(..)) => {
                self.line(&format!("precise {ty} {name} = {value};"))
            }
            _ => self.line(&format!("{ty} {name} = {value};")),
        }
        self.add_variable(name, ty, true);
    }

    fn assignment(&mut self) -> Option<()> {
        let ty = self.random_type();
        let (_, place) = self.place(&ty, true, 2)?;
        let is_integer = matches!(ty, Type::Vector(Scalar::Int | Scalar::Uint, _));
        if is_integer && self.random.u8(0..6) == 0 {
            let step = *pick(&mut self.random, &["$++", "++$", "$--", "--$"]);
            self.declare(ty, &step.replace('$', &place));
            return Some(());
        }
        let operators: &[&str] =
            if is_integer { &["=", "=", "+=", "-=", "*=", "^=", "|="] } else { &["="] };
        let operator = *pick(&mut self.random, operators);
        let value = self.expression(&ty, DEPTH);
        self.line(&format!("{place} {operator} {value};"));
        Some(())
    }

    /// The arguments that are written lie in different variables, since the order in which they are
    /// copied back is not defined.
    fn call(&mut self) -> Option<()> {
        let may_have_effects = !self.function.pure;
        let callee = self.callee(|function| function.pure || may_have_effects)?;
        let (mut arguments, mut written) = (Vec::new(), Vec::new());
        for (passing, ty) in &callee.parameters {
            if *passing == Passing::In {
                arguments.push(self.expression(ty, 2));
                continue;
            }
            let (variable, place) = match self.place(ty, true, 1) {
                Some(found) if !written.contains(&found.0) => found,
                _ => {
                    let value = self.expression(ty, 0);
                    self.declare(ty.clone(), &value);
                    let name = self.variables.last()?.name.clone();
                    (name.clone(), name)
                }
            };
            written.push(variable);
            arguments.push(place);
        }
        let call = format!("{}({})", callee.name, arguments.join(", "));
        match (callee.result, self.random.u8(0..4)) {
            (None, _) | (_, 0) => self.line(&format!("{call};")),
            (Some(ty), 1) => {
                let (condition, otherwise) = (self.expression(&BOOL, 2), self.expression(&ty, 1));
                self.declare(ty, &format!("LAZY({condition}, {call}, {otherwise})"));
            }
            (Some(BOOL), 2) => {
                let condition = self.expression(&BOOL, 2);
                self.declare(BOOL, &format!("LAZY_AND({condition}, {call})"));
            }
            (Some(ty), _) => self.declare(ty, &call),
        }
        Some(())
    }

    fn selection(&mut self) {
        let attribute =
            *pick(&mut self.random, &["", "", "", "", "[[flatten]] ", "[[dont_flatten]] "]);
        let condition = self.expression(&BOOL, DEPTH);
        self.line(&format!("{attribute}if ({condition}) {{"));
        self.arm();
        if self.random.bool() {
            self.line("} else {");
            self.arm();
        }
        self.line("}");
    }

    /// A block that may end by leaving.
    fn arm(&mut self) {
        self.short_block();
        if self.random.u8(0..6) == 0 {
            let exit = self.exit();
            self.line(&format!("    {exit}"));
        }
    }

    fn jump(&mut self) {
        let (condition, exit) = (self.expression(&BOOL, 2), self.exit());
        // Most are rare, so that the code after them runs too.
        let rare = if self.random.bool() {
            format!(" && {} % 3u == 1u", self.expression(&UINT, 1))
        } else {
            String::new()
        };
        self.line(&format!("if ({condition}{rare}) {exit}"));
    }

    fn exit(&mut self) -> String {
        match self.random.u8(0..4) {
            0..=1 if self.can_break => "break;".into(),
            2 if self.repeats > 1 => "continue;".into(),
            _ => self.return_statement(),
        }
    }

    pub(super) fn return_statement(&mut self) -> String {
        match self.function.result.clone() {
            Some(ty) if ty == UINT => format!("return hash ^ {};", self.expression(&ty, 2)),
            Some(ty) => format!(
                "return (hash & 3u) == 0u ? {} : {};",
                self.expression(&ty, 1),
                self.expression(&ty, 2)
            ),
            None => "return;".into(),
        }
    }

    /// The counter changes only in the first and last line, and the body cannot write it.
    fn repetition(&mut self) {
        let (i, most) = (self.fresh_name("i"), self.random.usize(0..=4));
        let count = match self.random.u8(0..3) {
            0 => format!("min({} & 7, {most})", self.expression(&INT, 1)),
            _ => most.to_string(),
        };
        let hint =
            *pick(&mut self.random, &["", "", "[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] "]);
        let (first, last) = match self.random.u8(0..8) {
            0 => (format!("int {i} = 0; {hint}while ({i}++ < {count}) {{"), "}".to_owned()),
            1 => (format!("int {i} = 0; {hint}do {{"), format!("}} while (++{i} < {count});")),
            2 => (
                format!("{hint}for (int {i} = 0; ; ++{i}) {{ if ({i} >= {count}) break;"),
                "}".to_owned(),
            ),
            3 => (format!("{hint}for (int {i} = {count}; {i} > 0; {i}--) {{"), "}".to_owned()),
            4 => (format!("{hint}for (int {i} = -1; {i} <= {count}; {i} += 2) {{"), "}".to_owned()),
            5 => {
                let condition = self.expression(&BOOL, 1);
                (
                    format!(
                        "{hint}for (int {i} = 0; {i} < {count} && {condition}; hash++, {i}++) {{"
                    ),
                    "}".to_owned(),
                )
            }
            _ => (format!("{hint}for (int {i} = 0; {i} < {count}; {i}++) {{"), "}".to_owned()),
        };
        self.line(&first);
        let outer = (self.can_break, self.repeats);
        (self.can_break, self.repeats) = (true, self.repeats * most.max(2));
        self.add_variable(i, INT, false);
        let statements = self.random.usize(1..=4);
        self.block(statements);
        self.variables.pop();
        (self.can_break, self.repeats) = outer;
        self.line(&last);
    }

    fn switch(&mut self) {
        let selector = self.expression(&INT, 2);
        self.line(&format!("switch (({selector} & 7) - 2) {{"));
        let mut labels: Vec<_> = (-2..5).map(|value| format!("case {value}:")).collect();
        labels.extend(["default:".into()]);
        self.random.shuffle(&mut labels);
        labels.truncate(self.random.usize(1..=6));
        let could_break = std::mem::replace(&mut self.can_break, true);
        self.indent += 1;
        let shared = self.random.usize(1..=2);
        for group in labels.chunks(shared) {
            self.line(&format!("{} {{", group.join(" ")));
            self.arm();
            let falls_through = group.last() != labels.last() && self.random.u8(0..3) == 0;
            self.line(if falls_through { "}" } else { "} break;" });
        }
        self.indent -= 1;
        self.can_break = could_break;
        self.line("}");
    }
}
