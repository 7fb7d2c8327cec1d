//! The module-level records of NonSemantic.Shader.DebugInfo.100.

use super::Sources;
use crate::base::Symbol;
use crate::ir::{Global, GlobalData, Operand, Operands};
use crate::lower::GlobalLowerer;
use crate::preprocess::TokenPosition;
use crate::spirv::{MAX_STRING_BYTES, Op, StorageClass};
use crate::tree::{Local, Signature};
use crate::types::layout::Rules;
use crate::types::{Length, Scalar, Struct, Type};
use rustc_hash::FxHashMap;

pub const SET: &str = "NonSemantic.Shader.DebugInfo.100";

/// The instructions of the set.
#[derive(Clone, Copy)]
pub(super) enum Record {
    None = 0,
    CompilationUnit = 1,
    TypeBasic = 2,
    TypePointer = 3,
    TypeArray = 5,
    TypeVector = 6,
    TypeFunction = 8,
    TypeComposite = 10,
    TypeMember = 11,
    GlobalVariable = 18,
    Function = 20,
    LexicalBlock = 21,
    Scope = 23,
    LocalVariable = 26,
    Declare = 28,
    Value = 29,
    Expression = 31,
    Source = 35,
    FunctionDefinition = 101,
    SourceContinued = 102,
    Line = 103,
    EntryPoint = 107,
    TypeMatrix = 108,
}

const PUBLIC: u32 = 3;
const LOCAL: u32 = 4;
const DEFINITION: u32 = 8;
const STRUCTURE: u32 = 1;
const GLSL: u32 = 2;

/// An operand of a record. Numbers and text are given by id.
#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    Number(u32),
    Text(&'a str),
    Name(Symbol),
    Id(Operand),
    /// A source, a line and a column.
    At(TokenPosition),
}

use Field::{At, Name, Number, Text};

pub(super) fn id(operand: impl Into<Operand>) -> Field<'static> {
    Field::Id(operand.into())
}

pub struct Records<'a> {
    sources: &'a Sources,
    types: FxHashMap<Type, Global>,
    files: FxHashMap<Symbol, Global>,
    /// The references whose blocks are being described.
    open_references: Vec<Symbol>,
}

impl<'a> Records<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Records {
            sources,
            types: FxHashMap::default(),
            files: FxHashMap::default(),
            open_references: Vec::new(),
        }
    }

    /// The operands of the `OpExtInst`.
    pub(super) fn operands(
        &mut self,
        out: &mut GlobalLowerer,
        record: Record,
        fields: &[Field],
    ) -> Operands {
        let mut operands =
            Operands::from([out.globals.import(SET).into(), Operand::Literal(record as u32)]);
        for &field in fields {
            match field {
                Number(number) => operands.push(out.number(Scalar::U32, number.into()).into()),
                Text(text) => {
                    operands.push(out.globals.string(out.types.symbols.intern(text)).into())
                }
                Name(name) => operands.push(out.globals.string(name).into()),
                Field::Id(operand) => operands.push(operand),
                At(at) => {
                    operands.push(self.source(out, at.file).into());
                    operands.extend(
                        [at.line, at.column]
                            .map(|number| Operand::from(out.number(Scalar::U32, number.into()))),
                    );
                }
            }
        }
        operands
    }

    pub(super) fn record(
        &mut self,
        out: &mut GlobalLowerer,
        record: Record,
        fields: &[Field],
    ) -> Global {
        let operands = self.operands(out, record, fields);
        out.globals.plain(Op::ExtInst, Some(out.ty(Type::Void)), &operands)
    }

    fn pieces<'t>(
        &self,
        out: &GlobalLowerer<'t>,
        file: Symbol,
    ) -> impl Iterator<Item = &'t str> + use<'t> {
        let text =
            self.sources.files.iter().find(|known| known.0 == file).and_then(|known| known.1);
        let symbols = &out.types.symbols;
        text.into_iter().flat_map(move |text| crate::spirv::string_pieces(&symbols[text]))
    }

    pub(super) fn source(&mut self, out: &mut GlobalLowerer, file: Symbol) -> Global {
        if let Some(&known) = self.files.get(&file) {
            return known;
        }
        let fields: Vec<_> =
            [Name(file)].into_iter().chain(self.pieces(out, file).take(1).map(Text)).collect();
        let source = self.record(out, Record::Source, &fields);
        self.files.insert(file, source);
        source
    }

    /// Each file, followed by the rest of its text if that is over [`MAX_STRING_BYTES`].
    pub fn all_sources(&mut self, out: &mut GlobalLowerer) -> Vec<Global> {
        let mut records = Vec::new();
        for &(file, _) in &self.sources.files {
            records.push(self.source(out, file));
            for (index, piece) in self.pieces(out, file).enumerate().skip(1) {
                // Equal pieces must not merge into one record.
                let key = Some(out.types.symbols.intern(&format!(
                    "{}#{}",
                    &out.types.symbols[file],
                    index * MAX_STRING_BYTES
                )));
                let record = self.record(out, Record::SourceContinued, &[Text(piece)]);
                records.push(out.globals.intern(GlobalData { key, ..out.globals[record].clone() }));
            }
        }
        records
    }

    fn nowhere(&self) -> TokenPosition {
        TokenPosition { file: self.sources.files[0].0, line: 0, column: 0 }
    }

    fn unit(&mut self, out: &mut GlobalLowerer) -> Field<'static> {
        let source = self.source(out, self.nowhere().file);
        id(self.record(
            out,
            Record::CompilationUnit,
            &[Number(1), Number(4), id(source), Number(GLSL)],
        ))
    }

    fn ty(&mut self, out: &mut GlobalLowerer, ty: Type) -> Field<'static> {
        if let Some(&known) = self.types.get(&ty) {
            return id(known);
        }
        let record = self.new_type(out, ty, out.rules_of(ty));
        self.types.insert(ty, record);
        id(record)
    }

    fn new_type(&mut self, out: &mut GlobalLowerer, ty: Type, rules: Option<Rules>) -> Global {
        let types = out.types;
        let (record, fields) = match ty {
            Type::Void => return out.ty(ty),
            Type::Scalar(scalar) => {
                let encoding = match scalar {
                    Scalar::Bool => 2,
                    _ if scalar.is_float() => 3,
                    _ if scalar.is_signed() => 4,
                    _ => 6,
                };
                (
                    Record::TypeBasic,
                    vec![
                        Text(scalar.name()),
                        Number(scalar.bits().into()),
                        Number(encoding),
                        Number(0),
                    ],
                )
            }
            Type::Vector(_, width) => {
                (Record::TypeVector, vec![self.ty(out, types.part(ty, 0)), Number(width.into())])
            }
            Type::Matrix(_, columns, _) => (
                Record::TypeMatrix,
                vec![
                    self.ty(out, types.part(ty, 0)),
                    Number(columns.into()),
                    id(out.number(Scalar::Bool, 1)),
                ],
            ),
            Type::Array(array) => {
                let element = id(self.new_type(out, types.arrays[array].element, rules));
                let length = match types.arrays[array].length {
                    Length::Specialized(constant, _) if !types.is_computed(constant) => {
                        id(out.constant(constant))
                    }
                    length => Number(length.default_value().unwrap_or(0)),
                };
                (Record::TypeArray, vec![element, length])
            }
            Type::Struct(of) => return self.composite(out, &types.structs[of], rules),
            Type::Reference(name) => {
                let block = self
                    .sources
                    .referents
                    .iter()
                    .find(|row| row.0 == name && !self.open_references.contains(&name));
                self.open_references.push(name);
                let pointee = match block {
                    Some(&(_, block)) => self.ty(out, block),
                    None => id(self.opaque(out, ty)),
                };
                self.open_references.pop();
                (
                    Record::TypePointer,
                    vec![pointee, Number(StorageClass::PhysicalStorageBuffer as u32), Number(0)],
                )
            }
            _ => return self.opaque(out, ty),
        };
        self.record(out, record, &fields)
    }

    /// The set has no record for these. By custom they are structs whose linkage name starts with `@`.
    fn opaque(&mut self, out: &mut GlobalLowerer, ty: Type) -> Global {
        let linkage = format!("@{}", out.types.display(ty));
        let (unit, size) = (self.unit(out), id(self.record(out, Record::None, &[])));
        let fields = [
            Text(&linkage[1..]),
            Number(STRUCTURE),
            At(self.nowhere()),
            unit,
            Text(&linkage),
            size,
            Number(PUBLIC),
        ];
        self.record(out, Record::TypeComposite, &fields)
    }

    /// Offsets and sizes are in bits, and zero where memory has no layout.
    fn composite(&mut self, out: &mut GlobalLowerer, of: &Struct, rules: Option<Rules>) -> Global {
        let types = out.types;
        let at = At(self
            .sources
            .structs
            .iter()
            .find(|row| row.0 == of.name)
            .map_or(self.nowhere(), |row| row.1));
        let bits = |bytes: Option<u32>| Number(bytes.unwrap_or(0).saturating_mul(8));
        let size = bits(rules.map(|rules| rules.end(types, of)));
        let mut fields = vec![
            Name(of.name),
            Number(STRUCTURE),
            at,
            self.unit(out),
            Name(of.name),
            size,
            Number(PUBLIC),
        ];
        let offsets = rules.map(|rules| rules.offsets(types, of));
        for (index, member) in of.members.iter().enumerate() {
            let inner = rules.map(|rules| rules.within(member));
            let ty = if inner.is_some() {
                id(self.new_type(out, member.ty, inner))
            } else {
                self.ty(out, member.ty)
            };
            let offset = bits(offsets.as_ref().map(|offsets| offsets[index]));
            let size = bits(inner.map(|inner| inner.extent(types, member.ty).size));
            fields.push(id(self.record(
                out,
                Record::TypeMember,
                &[Name(member.name), ty, at, offset, size, Number(PUBLIC)],
            )));
        }
        self.record(out, Record::TypeComposite, &fields)
    }

    /// A global variable or a named constant.
    pub fn global(
        &mut self,
        out: &mut GlobalLowerer,
        name: Symbol,
        ty: Type,
        at: TokenPosition,
        value: Global,
    ) -> Global {
        let fields = [
            Name(name),
            self.ty(out, ty),
            At(at),
            self.unit(out),
            Name(name),
            id(value),
            Number(DEFINITION),
        ];
        self.record(out, Record::GlobalVariable, &fields)
    }

    pub fn function(
        &mut self,
        out: &mut GlobalLowerer,
        signature: &Signature,
        at: TokenPosition,
    ) -> Global {
        let mut fields = vec![Number(PUBLIC), self.ty(out, signature.result)];
        fields.extend(signature.parameters.iter().map(|parameter| self.ty(out, parameter.ty)));
        let (name, ty) =
            (Name(signature.name), id(self.record(out, Record::TypeFunction, &fields)));
        let fields = [name, ty, At(at), self.unit(out), name, Number(PUBLIC), Number(at.line)];
        self.record(out, Record::Function, &fields)
    }

    pub fn entry_point(&mut self, out: &mut GlobalLowerer, function: Global) -> Global {
        let fields = [id(function), self.unit(out), Text("shaderc-watch"), Text("")];
        self.record(out, Record::EntryPoint, &fields)
    }

    /// `argument` counts the parameters from one.
    pub(super) fn local(
        &mut self,
        out: &mut GlobalLowerer,
        local: &Local,
        at: TokenPosition,
        scope: Global,
        argument: Option<u32>,
    ) -> Global {
        let mut fields =
            vec![Name(local.name), self.ty(out, local.ty), At(at), id(scope), Number(LOCAL)];
        fields.extend(argument.map(Number));
        self.record(out, Record::LocalVariable, &fields)
    }
}
