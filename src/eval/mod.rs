//! From a tree to values: name resolution, the interpreter, the lowering of games, and the session.

mod builtin;
mod bytecode;
mod code;
pub mod games;
mod host;
mod interpreter;
mod ledger;
pub mod limits;
mod machine;
mod resolve;
mod signature;
mod trace;
pub mod value;

pub use builtin::{Builtin, Call, Parameter, Question, Role, Shortcut, Subject};
pub use host::{Files, Listener, read_error, write_error};
pub use interpreter::{Interpreter, Mode, Outcome};
pub use machine::{Cases, Likeness, Machine, arithmetic};
pub use trace::{Reference, Trace};
pub use value::Value;
