//! The calls between the worker and the interpreter. Their other half is `page/worker.ts`.
//!
//! The worker holds at most one buffer for the interpreter, which asks for its size and takes it.

use std::cell::RefCell;

use super::Engine;
use crate::eval::limits::STACK_BYTES;
use crate::facade::with_stack;

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Gives milliseconds since some moment.
    pub safe fn now() -> f64;
    /// Copies the buffer that the worker holds.
    fn take(target: *mut u8);
    /// Holds a file's contents and gives their size, or a negative number if there is no such file.
    fn open(name: *const u8, name_size: usize) -> isize;
    fn save(name: *const u8, name_size: usize, contents: *const u8, size: usize);
    fn reply(json: *const u8, size: usize);
}

/// # Safety
///
/// The worker must hold a buffer of `size` bytes.
unsafe fn taken(size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    // SAFETY: the target is as large as the buffer.
    unsafe { take(bytes.as_mut_ptr()) };
    bytes
}

pub fn read_file(name: &str) -> Option<Vec<u8>> {
    // SAFETY: the worker only reads the name, and then holds as many bytes as it says.
    unsafe { usize::try_from(open(name.as_ptr(), name.len())).ok().map(|size| taken(size)) }
}

pub fn offer_file(name: &str, contents: &[u8]) {
    // SAFETY: the worker copies both before it returns.
    unsafe { save(name.as_ptr(), name.len(), contents.as_ptr(), contents.len()) }
}

/// # Safety
///
/// The worker must hold a request of `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn serve(size: usize) {
    thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());
    // SAFETY: the caller vouches for the size.
    let request = serde_json::from_slice(&unsafe { taken(size) }).unwrap_or_default();
    let answer = || ENGINE.with_borrow_mut(|engine| engine.answer(&request));
    let json = with_stack(STACK_BYTES, answer).to_string();
    // SAFETY: the worker copies the text before it returns.
    unsafe { reply(json.as_ptr(), json.len()) }
}
