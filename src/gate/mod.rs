//! The pure decision: may this caller do this now?

pub mod shell;
