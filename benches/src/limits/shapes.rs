//! Compute shaders that are large in one way each, in what GLSL and HLSL have in common.

const GLSL: &str = "#version 460
#extension GL_EXT_control_flow_attributes : require
#define GLOBAL
#define UNROLL [[unroll]]
#define MAIN void main()
layout(binding = 0) buffer Data { int data[]; };
";

const HLSL: &str = "#define GLOBAL static
#define UNROLL [unroll]
#define MAIN [numthreads(1, 1, 1)] void main()
RWStructuredBuffer<int> data;
";

/// Its `main` has `int x`, which is read from `data` first and written to it last.
pub struct Shader {
    globals: String,
    body: String,
    /// Named `0.h`, `1.h` and so on.
    pub headers: Vec<String>,
}

impl Shader {
    pub fn text(&self, is_hlsl: bool) -> String {
        let Shader { globals, body, .. } = self;
        let start = if is_hlsl { HLSL } else { GLSL };
        format!("{start}{globals}\nMAIN {{\nint x = data[0];\n{body}\ndata[0] = x;\n}}\n")
    }
}

pub struct Shape {
    /// Starts with "errors" if the shader is wrong.
    pub name: &'static str,
    pub size: usize,
    pub write: fn(usize) -> Shader,
}

const fn shape(name: &'static str, size: usize, write: fn(usize) -> Shader) -> Shape {
    Shape { name, size, write }
}

fn shader(globals: String, body: String) -> Shader {
    Shader { globals, body, headers: Vec::new() }
}

fn body(body: String) -> Shader {
    shader(String::new(), body)
}

/// `line`, `count` times. `@` stands for the number of each, and `$` for the next number.
fn each(count: usize, line: &str) -> String {
    let numbered = |n: usize| line.replace('@', &n.to_string()).replace('$', &(n + 1).to_string());
    (0..count).map(|n| numbered(n) + "\n").collect()
}

fn nested(depth: usize, open: &str, inner: &str, close: &str) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

fn members(n: usize) -> Shader {
    let uses = each(n, "s.m@ = x + @;") + &each(n, "x ^= s.m@;");
    shader(format!("struct S {{ {} }};", each(n, "int m@;")), format!("S s; {uses}"))
}

fn switch(n: usize) -> Shader {
    body(format!("switch (x) {{ {} }}", each(n, "case @: x = data[@] * $; break;")))
}

fn table(n: usize) -> Shader {
    shader(format!("GLOBAL const int t[] = {{ {} 0 }};", each(n, "@,")), "x = t[x];".into())
}

fn ladder(n: usize) -> Shader {
    body(each(n, "if (x == @) x = data[$]; else") + "x = 1;")
}

fn sum(n: usize) -> Shader {
    body(format!("x = {} x;", each(n, "data[@] +")))
}

fn includes(n: usize) -> Shader {
    let header = |at| format!("#pragma once\nint f{at}(int x) {{ return x * {at} + 1; }}\n");
    let source = shader(each(n, "#include \"@.h\""), each(n, "x = f@(x);"));
    Shader { headers: (0..n).map(header).collect(), ..source }
}

/// Each function calls the one before it `calls` times.
fn call_chain(n: usize, calls: usize) -> Shader {
    let link = format!("int f$(int x) {{ return {} + $; }}", nested(calls, "f@(", "x", ")"));
    let functions = format!("int f0(int x) {{ return data[x]; }}\n{}", each(n, &link));
    shader(functions, format!("x = f{n}(x);"))
}

/// Each macro names the one before it `uses` times.
fn macro_chain(n: usize, uses: usize) -> Shader {
    let link = format!("#define M$ {}", "M@ ".repeat(uses));
    shader(format!("#define M0 x++;\n{}", each(n, &link)), format!("M{n}"))
}

/// Each struct has `copies` of the one before it.
fn struct_chain(n: usize, copies: usize) -> Shader {
    let fields: String = (0..copies).map(|at| format!("S@ m{at}; ")).collect();
    let structs = each(n, &format!("struct S$ {{ {fields}}};"));
    shader(format!("struct S0 {{ int m; }};\n{structs}"), format!("S{n} a, b; a = b;"))
}

/// Each at a hundred times its usual size or more, and below every limit.
#[rustfmt::skip]
pub const GROWTHS: &[Shape] = &[
    shape("functions", 10_000, |n| shader(each(n, "int f@(int x) { return x * @ + data[@]; }"), each(n, "x = f@(x);"))),
    shape("functions with branches", 5_000, |n| shader(each(n, "int f@(int x) { if (x < @) return 1; return data[x]; }"), each(n, "x = f@(x);"))),
    shape("calls of one function", 10_000, |n| shader("int f(int x) { return data[x] + 1; }".into(), each(n, "x = f(x + @);"))),
    shape("a chain of calls", 2_000, |n| call_chain(n, 1)),
    shape("calls that double", 40, |n| call_chain(n, 2)),
    shape("overloads", 300, |n| shader(each(n, "struct S@ { int m; }; int f(S@ s) { return s.m + @; }"), each(n, "S@ s@; s@.m = x; x = f(s@);"))),
    shape("statements", 50_000, |n| body(each(n, "x = x * 3 + data[@];"))),
    shape("stores", 20_000, |n| body(each(n, "data[@] = x + data[$];"))),
    shape("locals", 20_000, |n| body(each(n, "int v@ = x + data[@];") + &each(n, "x ^= v@;"))),
    shape("local arrays", 5_000, |n| body(each(n, "int v@[2] = { x, @ }; x = v@[x & 1];"))),
    shape("globals", 10_000, |n| shader(each(n, "GLOBAL int g@ = @;"), each(n, "g@ += x; x ^= g@;"))),
    shape("constants", 20_000, |n| shader(each(n, "GLOBAL const int c@ = @;"), each(n, "x = x * c@ + 1;"))),
    shape("branches", 10_000, |n| body(each(n, "if (x > @) { x -= data[@]; data[$] = x; }"))),
    shape("branches, each with a local", 5_000, |n| body(each(n, "int v@ = @; if (x > @) v@ = data[x];") + &each(n, "x ^= v@;"))),
    shape("early returns", 5_000, |n| shader(format!("int f(int x) {{ {} return x; }}", each(n, "if (x == data[@]) return @;")), "x = f(x) + f(x + 1);".into())),
    shape("loops", 5_000, |n| body(each(n, "for (int i = 0; i < data[@]; i++) x += i;"))),
    shape("loops to unroll", 2_000, |n| body(each(n, "UNROLL for (int i = 0; i < 4; i++) x += data[i + @];"))),
    shape("rounds to unroll", 100_000, |n| body(format!("UNROLL for (int i = 0; i < {n}; i++) x += data[i];"))),
    shape("nested loops to unroll", 20, |n| body(nested(n, "UNROLL for (int i = 0; i < 4; i++) {", "x += data[x];", "}"))),
    shape("nested blocks", 240, |n| body(nested(n, "if (data[x] > 0) { x++;", "", "}"))),
    shape("an `else if` ladder", 2_000, ladder),
    shape("operators in a chain", 4_000, sum),
    shape("switch cases", 16_000, switch),
    shape("struct members", 4_000, members),
    shape("structs", 10_000, |n| shader(each(n, "struct S@ { int m; };"), each(n, "S@ s@; s@.m = x; x += s@.m;"))),
    shape("elements of a table", 60_000, table),
    shape("elements of a local array", 10_000_000, |n| body(format!("int a[{n}]; a[1] = x; x = a[1];"))),
    shape("macros", 50_000, |n| shader(each(n, "#define M@(a) (a + @)"), each(n, "x = M@(x);"))),
    shape("a chain of macros", 50_000, |n| macro_chain(n, 1)),
    shape("conditional groups", 50_000, |n| body(each(n, "#if @ % 2\nx++;\n#else\nx ^= @;\n#endif"))),
    shape("nested conditional groups", 50_000, |n| body(nested(n, "#if 1\n", "x++;\n", "#endif\n"))),
    shape("line directives", 50_000, |n| body(each(n, "#line $\nx ^= __LINE__;"))),
    shape("includes", 5_000, includes),
    shape("tokens, close to their limit", 1_390_000, |n| body("x++;".repeat(n))),
    shape("errors: as many as tokens allow", 1_000_000, |n| body("x();".repeat(n))),
    shape("errors: undeclared names", 20_000, |n| body(each(n, "int known@ = unknown@;"))),
    shape("errors: undeclared functions", 20_000, |n| shader(each(n, "int f@() { return g@(); }"), each(n, "x = h@(x);"))),
    shape("errors: unknown members", 4_000, |n| shader(members(n).globals, format!("S s; {}", each(n, "x = s.n@;")))),
    shape("errors: syntax", 50_000, |n| shader(each(n, "int f@( {"), each(n, "x = (@;"))),
];

#[rustfmt::skip]
pub const EXCESSES: &[Shape] = &[
    shape("file size", 33 << 20, |n| body(" ".repeat(n))),
    shape("a long name", 1 << 20, |n| body(format!("int {};", "n".repeat(n)))),
    shape("tokens", 2_000_000, |n| body("x++;".repeat(n))),
    shape("macros that double", 60, |n| macro_chain(n, 2)),
    shape("arguments that double", 60, |n| shader("#define TWO(a) a a".into(), nested(n, "TWO(", "x++;", ")"))),
    shape("nested macro calls", 100_000, |n| shader("#define ID(a) a".into(), nested(n, "ID(", "x++;", ")"))),
    shape("macro parameters", 100_000, |n| shader(format!("#define M({} z)", each(n, "p@,").replace('\n', "")), String::new())),
    shape("nesting in `#if`", 1_000_000, |n| body(format!("#if {}\n#endif", nested(n, "(", "1", ")")))),
    shape("an include of itself", 2, |n| Shader { headers: vec!["#include \"0.h\"\n".repeat(n)], ..includes(1) }),
    shape("includes that double", 60, |n| Shader { headers: (1..=n).map(|next| format!("#include \"{next}.h\"\n").repeat(2)).chain([String::new()]).collect(), ..includes(1) }),
    shape("nested parentheses", 1_000_000, |n| body(format!("x = {};", nested(n, "(", "x", ")")))),
    shape("nested signs", 1_000_000, |n| body(format!("x = {}x;", "~".repeat(n)))),
    shape("nested indices", 500_000, |n| body(format!("x = {};", nested(n, "data[", "x", "]")))),
    shape("nested braces", 1_000_000, |n| body(nested(n, "{", "", "}"))),
    shape("nested lists", 1_000_000, |n| body(format!("int a[1] = {};", nested(n, "{", "1", "}")))),
    shape("a chain of swizzles", 1_000_000, |n| body(format!("x = x{};", ".x".repeat(n)))),
    shape("a chain of assignments", 1_000_000, |n| body(format!("{}1;", "x = ".repeat(n)))),
    shape("a longer `else if` ladder", 100_000, ladder),
    shape("more operators in a chain", 500_000, sum),
    shape("array dimensions", 500_000, |n| body(format!("int a{};", "[1]".repeat(n)))),
    shape("array size", 1 << 32, |n| body(format!("int a[{n}];"))),
    shape("nested structs", 10_000, |n| struct_chain(n, 1)),
    shape("structs that double", 60, |n| struct_chain(n, 2)),
    shape("more struct members", 200_000, members),
    shape("function parameters", 100_000, |n| shader(format!("void f({} int z) {{}}", each(n, "int p@,")), String::new())),
    shape("more switch cases", 100_000, switch),
    shape("a larger table", 1_000_000, table),
    shape("a larger constant", 60_000, |n| shader(format!("{}GLOBAL const int u[{n}][{}] = {{ {} t }};", table(n).globals, n + 1, "t,".repeat(n - 1)), "x = u[x][x];".into())),
    shape("a comparison of huge arrays", 1 << 30, |n| body(format!("int a[{n}], b[{n}]; if (a == b) x++;"))),
];
