//! From a tree to values: name resolution, the interpreter, the lowering of games, and the session.

mod builtin;
mod code;
pub mod games;
mod host;
pub mod limits;
mod machine;
mod resolve;
mod session;
mod signature;
mod trace;
pub mod value;

pub use builtin::{Builtin, Call, Parameter, Question, Subject};
pub use host::{Host, file_error, read_ordinary_file};
pub use machine::{Machine, arithmetic};
pub use session::{Mode, Outcome, Session};
pub use trace::{Reference, Trace};
pub use value::Value;
