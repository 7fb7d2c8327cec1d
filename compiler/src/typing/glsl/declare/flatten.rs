//! Under relaxed rules a struct may hold samplers, which Vulkan cannot express.
//!
//! An item is typed with the struct as it was written, and rewritten afterwards: each opaque part
//! becomes a uniform or a parameter of its own, named by its path, and leaves an `int` behind.

use super::problems;
use crate::base::{Id, List, Symbol, TokenIndex};
use crate::spirv::StorageClass;
use crate::tree::{ExprId, ExprKind, Local, Parameter, Signature, Variable};
use crate::types::{Flags, Member, Operation, Qualifiers, Struct, Type};
use crate::typing::glsl::checker::Checker;

/// The most scalars and opaque parts that a struct may have if it is to be taken apart.
const MAX_PARTS: usize = 1 << 16;

/// An opaque part of a struct.
struct Leaf {
    name: Symbol,
    ty: Type,
    qualifiers: Qualifiers,
}

impl Checker<'_> {
    /// Whether it is a struct with opaque parts that are taken out of it, or an array of such.
    pub(super) fn is_flattened(&self, ty: Type) -> bool {
        self.is_relaxed()
            && matches!(self.types.innermost(ty), Type::Struct(_))
            && self.types.contains_opaque(ty)
            && !self.types.contains(ty, &|part| matches!(part, Type::Opaque(_)))
            && self.types.flat_len(ty) <= MAX_PARTS
    }

    fn leaves(&self, path: &str, ty: Type) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        if self.is_flattened(ty) {
            self.add_leaves(path, ty, &Qualifiers::default(), &mut leaves);
        }
        leaves
    }

    fn add_leaves(&self, path: &str, ty: Type, qualifiers: &Qualifiers, leaves: &mut Vec<Leaf>) {
        if self.types.is_opaque(ty) {
            leaves.push(Leaf { name: self.symbol(path), ty, qualifiers: qualifiers.clone() });
        } else if self.types.contains_opaque(ty) {
            for index in 0..self.types.part_count(ty) {
                let member = self.types.as_struct(ty).map(|of| &of.members[index as usize]);
                let qualifiers = member.map_or(qualifiers, |member| &member.qualifiers);
                self.add_leaves(
                    &self.path_into(path, ty, index),
                    self.types.part(ty, index),
                    qualifiers,
                    leaves,
                );
            }
        }
    }

    fn path_into(&self, path: &str, ty: Type, index: u32) -> String {
        match self.types.as_struct(ty).map(|of| self.text(of.members[index as usize].name)) {
            Some(member) if path.is_empty() => member.to_owned(),
            Some(member) => format!("{path}.{member}"),
            None => format!("{path}[{index}]"),
        }
    }

    fn leaf_variable(&self, Leaf { name, ty, qualifiers }: Leaf) -> Id<Variable> {
        let storage = StorageClass::UniformConstant;
        let variable = Variable {
            key: name,
            name,
            ty,
            storage,
            qualifiers,
            initializer: None,
            sized_by: None,
        };
        self.declarations.variables.intern(variable)
    }

    pub(super) fn add_leaf_uniforms(&mut self, name: Symbol, ty: Type, token: TokenIndex) {
        for leaf in self.leaves(self.text(name), ty) {
            let id = self.leaf_variable(leaf);
            self.out.summary.variables.push((id, token));
        }
    }

    /// Adds the parameters that follow those in the source.
    pub(super) fn add_leaf_parameters(&mut self) {
        for id in self.out.body.locals.ids() {
            let Local { name, ty, token, .. } = self.out.body.locals[id];
            for Leaf { name, ty, qualifiers } in self.leaves(self.text(name), ty) {
                self.out.body.locals.push(Local {
                    name,
                    ty,
                    qualifiers: passed_in(qualifiers),
                    token,
                });
            }
        }
    }

    /// What is left of a type without its opaque parts.
    fn stripped(&self, ty: Type) -> Type {
        let Some(of) =
            self.types.as_struct(self.types.innermost(ty)).filter(|_| self.is_flattened(ty))
        else {
            return ty;
        };
        let strip = |member: &Member| match self.types.is_opaque(self.types.innermost(member.ty)) {
            true => Member {
                name: self.symbol(&format!("/*{}*/", self.text(member.name))),
                ty: self.with_innermost(member.ty, Type::INT),
                qualifiers: Qualifiers::default(),
                ..*member
            },
            false => Member { ty: self.stripped(member.ty), ..member.clone() },
        };
        let of = Struct { members: of.members.iter().map(strip).collect(), ..*of };
        self.with_innermost(ty, Type::Struct(self.types.structs.intern(of)))
    }

    fn stripped_variable(&self, id: Id<Variable>) -> Id<Variable> {
        let variable = &self.declarations.variables[id];
        self.declarations
            .variables
            .intern(Variable { ty: self.stripped(variable.ty), ..variable.clone() })
    }

    fn stripped_signature(&self, id: Id<Signature>) -> Id<Signature> {
        let signature = &self.declarations.signatures[id];
        let own = signature
            .parameters
            .iter()
            .map(|own| Parameter { ty: self.stripped(own.ty), ..own.clone() });
        let leaves = signature.parameters.iter().flat_map(|own| self.leaves("", own.ty));
        let leaves = leaves
            .map(|Leaf { ty, qualifiers, .. }| Parameter { ty, qualifiers: passed_in(qualifiers) });
        let parameters = own.chain(leaves).collect();
        self.declarations.signatures.intern(Signature { parameters, ..signature.clone() })
    }

    /// Rewrites all that the item has declared and typed so far.
    pub(super) fn flatten(&mut self) {
        // An expression is taken apart before the ones that it is made of lose their types.
        for id in self.out.body.exprs.ids().rev() {
            self[id].kind = match self[id].kind {
                ExprKind::Global(variable) => ExprKind::Global(self.stripped_variable(variable)),
                ExprKind::Call(callee, arguments) => ExprKind::Call(
                    self.stripped_signature(callee),
                    self.with_leaf_arguments(arguments),
                ),
                kind if self.types.is_opaque(self[id].ty) => {
                    self.leaves_of(id).pop().unwrap_or(kind)
                }
                kind => kind,
            };
            self[id].ty = self.stripped(self[id].ty);
        }
        for id in self.out.body.locals.ids() {
            self.out.body.locals[id].ty = self.stripped(self.out.body.locals[id].ty);
        }
        let (mut summary, mut function) =
            (std::mem::take(&mut self.out.summary), self.out.function.take());
        let variables = summary.variables.iter_mut().map(|row| &mut row.0).chain(&mut summary.uses);
        variables.for_each(|id| *id = self.stripped_variable(*id));
        let own = function.as_mut().map(|function| &mut function.signature);
        let signatures = summary.calls.iter_mut().map(|row| &mut row.0).chain(own);
        signatures.for_each(|id| *id = self.stripped_signature(*id));
        (self.out.summary, self.out.function) = (summary, function);
    }

    fn with_leaf_arguments(&mut self, arguments: List) -> List {
        let mut all = self.out.body.lists[arguments].to_vec();
        for argument in all.clone() {
            let (ty, token) = (self[argument].ty, self[argument].token);
            if self.is_flattened(ty) {
                for (kind, leaf) in self.leaves_of(argument).into_iter().zip(self.leaves("", ty)) {
                    all.push(self.add(kind, leaf.ty, token));
                }
            } else if matches!(ty, Type::Array(_)) && !self.leaves_of(argument).is_empty() {
                self.report(token, problems::flattened_array());
            }
        }
        self.out.body.lists.push(&all)
    }

    /// The uniforms or parameters that the opaque parts of a place have become. None if it is not
    /// in a struct that is taken apart.
    fn leaves_of(&mut self, place: ExprId) -> Vec<ExprKind> {
        let steps: Vec<_> = self.out.body.path(place).collect();
        let root = self[self.out.body.root(place)];
        let mut path = match root.kind {
            _ if !self.is_flattened(root.ty) => return Vec::new(),
            ExprKind::Local(local) => self.text(self.out.body.locals[local].name).to_owned(),
            _ => String::new(),
        };
        let mut qualifiers = &Qualifiers::default();
        for pair in steps.windows(2).rev() {
            let (step, base) = (self[pair[0]], self[pair[1]].ty);
            let index = match step.kind {
                ExprKind::Index(_, at) => {
                    self.constant_of(at).and_then(|at| self.types.integer_value(at))
                }
                ExprKind::Operation(Operation::Extract(index), _) => Some(index.into()),
                _ => None,
            };
            let Some(index) = index.map(|index| index as u32) else {
                self.report(step.token, problems::flattened_array());
                return Vec::new();
            };
            qualifiers = self
                .types
                .as_struct(base)
                .map_or(qualifiers, |of| &of.members[index as usize].qualifiers);
            path = self.path_into(&path, base, index);
        }
        let mut leaves = Vec::new();
        self.add_leaves(&path, self[place].ty, qualifiers, &mut leaves);
        leaves.into_iter().map(|leaf| self.leaf_kind(root.kind, leaf, root.token)).collect()
    }

    fn leaf_kind(&mut self, root: ExprKind, leaf: Leaf, token: TokenIndex) -> ExprKind {
        if let ExprKind::Local(_) = root {
            let locals = &self.out.body.locals;
            return locals
                .ids()
                .find(|&id| locals[id].name == leaf.name)
                .map_or(ExprKind::Error, ExprKind::Local);
        }
        let used = self.use_variable(self.leaf_variable(leaf), token);
        self[used].kind
    }
}

fn passed_in(qualifiers: Qualifiers) -> Qualifiers {
    Qualifiers { flags: qualifiers.flags | Flags::IN, ..qualifiers }
}
