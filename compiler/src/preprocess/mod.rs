//! Tokens to items.
