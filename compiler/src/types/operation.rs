//! The pure operations of expressions. One vocabulary serves the typed tree, constant folding and
//! specialization constants.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    /// Linear algebra where one side is a matrix, else by component.
    Multiply,
    Divide,
    Modulo,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    /// Compares whole values, to one `bool`.
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    And,
    Or,
    Xor,
}

/// Components picked from a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Swizzle {
    lanes: [u8; 4],
    len: u8,
}

/// The result type stands beside the operation. Operands have been converted already, but a scalar
/// may still meet a vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// To another component type in the same shape; also between references and integers.
    Convert,
    /// From parts that have the result's component type: a splat, a diagonal, a resized matrix,
    /// a run of components, or the elements or members of an aggregate.
    Construct,
    /// One member, element, column or component.
    Extract(u32),
    Swizzle(Swizzle),
    /// Condition, then, else. All three are evaluated.
    Select,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        ["+", "-", "!", "~"][self as usize]
    }
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        const SPELLINGS: [&str; 19] = [
            "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">=",
            "&&", "||", "^^",
        ];
        SPELLINGS[self as usize]
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
    }

    pub fn is_comparison(self) -> bool {
        (BinaryOp::Equal as u8..=BinaryOp::GreaterEqual as u8).contains(&(self as u8))
    }
}

impl Swizzle {
    pub fn lanes(&self) -> &[u8] {
        &self.lanes[..self.len.into()]
    }

    /// The swizzle that `self` and then `next` amount to.
    pub fn then(self, next: Swizzle) -> Swizzle {
        next.lanes().iter().map(|&lane| self.lanes[usize::from(lane)]).collect()
    }
}

impl FromIterator<u8> for Swizzle {
    /// Takes the first four lanes.
    fn from_iter<I: IntoIterator<Item = u8>>(lanes: I) -> Swizzle {
        let mut swizzle = Swizzle::default();
        for (slot, lane) in swizzle.lanes.iter_mut().zip(lanes) {
            *slot = lane;
            swizzle.len += 1;
        }
        swizzle
    }
}
