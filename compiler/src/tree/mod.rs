//! The typed tree: what a definition means, whatever language it was written in.

mod body;
mod declaration;
pub mod intrinsic;

pub use body::{Body, Case, Expr, ExprId, ExprKind, Local, LocalId, LoopControl, Stmt, StmtKind};
pub use declaration::is_payload;
pub use declaration::{
    Binding, Declarations, Demands, Function, IndexUse, IoArray, Mode, Parameter, Pipeline,
    Placement, Referent, ResourceRules, Restriction, Signature, SpirvInstruction, Summary, Unbound,
    Variable,
};
pub use intrinsic::Intrinsic;
