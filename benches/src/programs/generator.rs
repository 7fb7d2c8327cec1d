//! A whole random compute program, whose result the language defines.
//!
//! Invocations start from different inputs, so they diverge, and each writes only its own part of
//! the buffer and of shared memory. Whatever a program needs in order to stay defined is on a line
//! that opens or closes a block, so any other line, or any block, can be removed.

use std::ops::Range;

use fastrand::Rng;

use super::operations::{FITTING, PRELUDE};
use super::types::{INT, SCALARS, Scalar, Type, UINT, pick};

pub const INVOCATIONS: usize = 8;
/// The words of one invocation's `Cell`.
pub const CELL_WORDS: usize = 16;
/// Those of them that are floats.
pub const FLOAT_WORDS: Range<usize> = 8..12;

/// Roughly, the most operations in a function with its calls inlined and its loops unrolled.
const BUDGET: usize = 500;

const INTERFACE: &str = "
layout(local_size_x = INVOCATIONS) in;
struct Cell { ivec4 ints; uvec4 uints; vec4 floats; uint words[4]; };
layout(binding = 0, std430) buffer Cells { Cell cells[]; };
layout(binding = 1, std430) readonly buffer Inputs { Cell inputs[]; };
shared uvec2 exchanged[INVOCATIONS];
";

/// The last line before the random part.
pub const INTERFACE_END: &str = "#define me gl_LocalInvocationIndex\n";

/// Few programs have barriers, since they double the time that lavapipe takes to compile one.
const EXCHANGE: &str = "barrier(); uvec2 neighbour = exchanged[(me + 1u) % INVOCATIONS]; \
                        barrier(); exchanged[me] ^= neighbour;";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passing {
    In,
    Out,
    InOut,
}

#[derive(Clone, Default)]
pub(super) struct Function {
    pub name: String,
    pub parameters: Vec<(Passing, Type)>,
    pub result: Option<Type>,
    /// It writes only its locals, so it can be called inside an expression.
    pub pure: bool,
    cost: usize,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub name: String,
    pub ty: Type,
    pub writable: bool,
}

#[derive(Default)]
pub(super) struct Generator {
    pub random: Rng,
    /// Those in scope.
    pub variables: Vec<Variable>,
    /// The one being written.
    pub function: Function,
    pub indent: usize,
    pub can_break: bool,
    /// How often the loops around this place may run it; 1 outside loops.
    pub repeats: usize,
    structs: Vec<Type>,
    functions: Vec<Function>,
    names: usize,
    text: String,
}

pub fn generate(seed: u64) -> String {
    let mut generator =
        Generator { random: Rng::with_seed(seed), repeats: 1, ..Generator::default() };
    generator.text = format!(
        "#version 460\n#extension GL_EXT_control_flow_attributes : require\n\
         #define INVOCATIONS {INVOCATIONS}\n{FITTING}{PRELUDE}{INTERFACE}{INTERFACE_END}"
    );
    generator.definitions();
    generator.main();
    generator.text
}

impl Generator {
    fn definitions(&mut self) {
        for index in 0..self.random.usize(0..=2) {
            self.structure(index);
        }
        self.globals();
        for _ in 0..self.random.usize(1..=5) {
            let (function, statements) = (self.signature(), self.random.usize(1..=6));
            let function = self.define(function, statements);
            self.functions.push(function);
        }
        for name in ["first", "second"] {
            let statements = self.random.usize(2..=6);
            self.define(Function { name: name.into(), ..Function::default() }, statements);
        }
    }

    fn main(&mut self) {
        self.line("\nvoid finish() {");
        self.indent += 1;
        let globals = self.variables.clone().into_iter();
        for variable in globals.filter(|v| v.writable && !v.name.starts_with("cells")) {
            self.observe(&variable.name, &variable.ty);
        }
        self.indent -= 1;
        self.line("cells[me].words[0] ^= hash; }");
        self.line("\nvoid main() { exchanged[me] = uvec2(me);\n    first();");
        if self.random.u8(0..8) == 0 {
            self.line(&format!("    {EXCHANGE}"));
        }
        self.line("    second();\n    finish();\n}");
    }

    fn structure(&mut self, index: usize) {
        let members: Vec<_> = (0..self.random.usize(1..=3)).map(|_| self.random_type()).collect();
        let list: String =
            members.iter().enumerate().map(|(i, ty)| format!("{ty} m{i}; ")).collect();
        self.line(&format!("struct S{index} {{ {list}}};"));
        self.structs.push(Type::Struct(index, members));
    }

    fn globals(&mut self) {
        self.line("uint hash = 1u;");
        self.add_variable("me".into(), UINT, false);
        self.add_variable("exchanged[me]".into(), Type::Vector(Scalar::Uint, 2), true);
        for id in 0..self.random.usize(0..=2) {
            let ty = Type::Vector(*pick(&mut self.random, &SCALARS), 1);
            self.global(&format!("layout(constant_id = {id}) const "), ty);
        }
        for _ in 0..self.random.usize(1..=5) {
            let (qualifier, ty) =
                (*pick(&mut self.random, &["const ", "", ""]), self.random_type());
            self.global(qualifier, ty);
        }
        self.add_variable("int(me)".into(), INT, false);
        for (cell, writable) in [("cells[me]", true), ("inputs[0]", false), ("inputs[me]", false)] {
            for (member, scalar) in
                [("ints", Scalar::Int), ("uints", Scalar::Uint), ("floats", Scalar::Float)]
            {
                self.add_variable(format!("{cell}.{member}"), Type::Vector(scalar, 4), writable);
            }
            self.add_variable(format!("{cell}.words"), Type::Array(Box::new(UINT), 4), writable);
        }
    }

    fn global(&mut self, qualifier: &str, ty: Type) {
        let (name, value) = (self.fresh_name("g"), self.literal(&ty));
        self.line(&format!("{qualifier}{ty} {name} = {value};"));
        self.add_variable(name, ty, qualifier.is_empty());
    }

    fn signature(&mut self) -> Function {
        let pure = self.random.u8(0..3) == 0;
        let passings: &[_] =
            if pure { &[Passing::In] } else { &[Passing::In, Passing::Out, Passing::InOut] };
        let count = self.random.usize(0..=3);
        let parameters =
            (0..count).map(|_| (*pick(&mut self.random, passings), self.random_type())).collect();
        let result = (pure || self.random.u8(0..3) > 0).then(|| self.random_type());
        Function { name: self.fresh_name("f"), parameters, result, pure, cost: 0 }
    }

    fn define(&mut self, function: Function, statements: usize) -> Function {
        let globals = self.variables.clone();
        self.function = function.clone();
        let mut start = String::new();
        if function.pure {
            self.variables.iter_mut().for_each(|global| global.writable = false);
            start += " uint hash = 7u;";
        }
        let mut parameters = Vec::new();
        for (passing, ty) in function.parameters {
            let name = self.fresh_name("p");
            let is_const = passing == Passing::In && self.random.u8(0..4) == 0;
            let qualifier =
                if is_const { "const" } else { ["in", "out", "inout"][passing as usize] };
            parameters.push(format!("{qualifier} {ty} {name}"));
            if passing == Passing::Out {
                start += &format!(" {name} = {};", self.expression(&ty, 1));
            }
            self.add_variable(name, ty, !is_const);
        }
        let result = function.result.map_or("void".into(), |ty| ty.to_string());
        self.line(&format!("\n{result} {}({}) {{{start}", function.name, parameters.join(", ")));
        self.block(statements);
        let last = self.return_statement();
        self.line(&format!("{last} }}"));
        self.variables = globals;
        std::mem::take(&mut self.function)
    }

    /// An earlier function that fits, and that this one can afford to call here.
    pub(super) fn callee(&mut self, fits: impl Fn(&Function) -> bool) -> Option<Function> {
        let affordable =
            |callee: &&Function| self.function.cost + callee.cost * self.repeats < 2 * BUDGET;
        let candidates: Vec<_> =
            self.functions.iter().filter(|f| fits(f)).filter(affordable).collect();
        let callee = self.random.choice(candidates)?.clone();
        self.spend(callee.cost);
        Some(callee)
    }

    pub(super) fn spend(&mut self, operations: usize) {
        self.function.cost += operations * self.repeats;
    }

    pub(super) fn has_budget(&self) -> bool {
        self.function.cost < BUDGET
    }

    pub(super) fn random_type(&mut self) -> Type {
        Type::random(&mut self.random, &self.structs)
    }

    pub(super) fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub(super) fn add_variable(&mut self, name: String, ty: Type, writable: bool) {
        self.variables.push(Variable { name, ty, writable });
    }

    pub(super) fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.indent));
    }
}
