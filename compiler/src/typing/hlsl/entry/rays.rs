//! The stages of ray tracing, whose parameters are a payload and the attributes of a hit.

use super::{declared_stage, problems};
use crate::hlsl::entity::{Entity, Function, Parameter};
use crate::hlsl::types::Ty;
use crate::hlsl::words::Words;
use crate::options::Stage;
use crate::spirv::StorageClass::{
    self, HitAttributeKHR, IncomingCallableDataKHR, IncomingRayPayloadKHR,
};
use crate::tree::Variable;
use crate::types::Flags;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::resource::variable;
use crate::typing::hlsl::value::Values;

/// Where each parameter of a stage is, and how its function is written.
fn parameters_of(stage: Stage) -> (&'static [StorageClass], &'static str) {
    match stage {
        Stage::AnyHit | Stage::ClosestHit => (
            &[IncomingRayPayloadKHR, HitAttributeKHR],
            "void main(inout Payload p, in Attributes a)",
        ),
        Stage::Miss => (&[IncomingRayPayloadKHR], "void main(inout Payload p)"),
        Stage::Callable => (&[IncomingCallableDataKHR], "void main(inout Data d)"),
        _ => (&[], "void main()"),
    }
}

impl Checker<'_> {
    fn incoming(&self, parameter: &Parameter, storage: StorageClass) -> Entity {
        let key = self.symbol(&format!("@{storage:?}"));
        let incoming =
            Variable { key, ..variable(parameter.name, self.held(parameter.ty), storage) };
        Entity::Variable {
            ty: parameter.ty,
            variable: self.declarations.variables.intern(incoming),
            counter: None,
        }
    }

    /// An any-hit shader can end without returning, so it works on the payload itself.
    pub(super) fn any_hit_payload(&mut self, function: &Function, at: usize) -> Option<Entity> {
        let is_payload = at == 0 && declared_stage(self.types, function) == Some(Stage::AnyHit);
        is_payload.then(|| self.incoming(&function.parameters[at], IncomingRayPayloadKHR))
    }

    pub(super) fn ray_stage(&mut self, entry: &Function, stage: Stage) {
        let (classes, form) = parameters_of(stage);
        let is_data = |it: &Parameter| !self.tables.contains_object(it.ty);
        if entry.parameters.len() > classes.len()
            || !entry.parameters.iter().all(is_data)
            || entry.result != Ty::Void
        {
            return self.report(problems::entry_signature(stage, form));
        }
        if stage == Stage::AnyHit && declared_stage(self.types, entry) != Some(stage) {
            return self.report(problems::missing_attribute(stage, "shader(\"anyhit\")"));
        }
        let (mut arguments, mut results) = (Values::new(), Vec::new());
        for (at, (parameter, &storage)) in entry.parameters.iter().zip(classes).enumerate() {
            let local = self.new_local(parameter.name, parameter.ty, Flags::empty());
            let (local, entity) = (self.use_local(local), self.incoming(parameter, storage));
            arguments.push(local);
            let is_copied = self.any_hit_payload(entry, at).is_none();
            let Some(incoming) = self.use_entity(&entity).filter(|_| is_copied) else { continue };
            self.add_expression(|checker| checker.store(local, incoming));
            if parameter.io.words.contains(Words::OUT) && storage != HitAttributeKHR {
                results.push((incoming, local));
            }
        }
        self.add_expression(|checker| checker.invoke(entry, None, &arguments));
        for (incoming, local) in results {
            self.add_expression(|checker| checker.store(incoming, local));
        }
    }
}
