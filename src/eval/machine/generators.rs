//! Runs the `options` of a position one at a time.
//!
//! A search goes depth first, so the rules that wait to offer another option simply stay on the
//! machine's stacks. Only the one that was opened last may be resumed or closed.

use std::rc::Rc;

use super::frames::{Activation, Halt};
use super::{Frame, Global, Machine};
use crate::diagnostic::Result;
use crate::eval::bytecode::{CallPlan, Chunk};
use crate::eval::code::Closure;
use crate::eval::value::{GameCall, Part, States, Value};
use crate::model::combinatorial::Side;
use crate::solve::combinatorial::search::{CallId, Summands};

/// Gives each call of a game a number.
#[derive(Default)]
pub struct Calls {
    pub states: States,
    /// The game of the last call, and its number among the shared values.
    last_game: Option<(Rc<Closure>, usize)>,
    /// For each small whole number, the game that was last called with it alone, and that call.
    heaps: Vec<Option<(u32, CallId)>>,
}

impl Calls {
    #[inline(always)]
    fn game(&mut self, closure: &Rc<Closure>, member: usize) -> usize {
        match &self.last_game {
            Some((last, game))
                if last.member == member
                    && Rc::ptr_eq(&last.captures, &closure.captures)
                    && Rc::ptr_eq(&last.group, &closure.group) =>
            {
                *game
            }
            _ => self.change_game(closure.sibling(member)),
        }
    }

    #[inline(never)]
    fn change_game(&mut self, closure: Rc<Closure>) -> usize {
        let game = self.states.share(&Value::Closure(closure.clone()));
        self.last_game.insert((closure, game)).1
    }

    /// Heap games come back to the same few calls so often that it pays to spare them the hashing.
    #[inline(always)]
    fn number_heap(&mut self, game: usize, heap: i64) -> CallId {
        match self.heaps.get(heap as usize) {
            Some(&Some((known, id))) if known as usize == game => id,
            _ => self.note_heap(game, heap),
        }
    }

    #[inline(never)]
    fn note_heap(&mut self, game: usize, heap: i64) -> CallId {
        let id = self.states.number(game, [&heap.into()].into_iter());
        if let Ok(place) = u16::try_from(heap).map(usize::from) {
            self.heaps.resize(self.heaps.len().max(place + 1), None);
            self.heaps[place] = Some((game as u32, id));
        }
        id
    }

    pub fn number(&mut self, call: &GameCall) -> CallId {
        let game = self.game(&call.game, call.game.member);
        self.states.number(game, call.arguments.iter())
    }

    pub fn call(&self, id: CallId) -> GameCall {
        let mut arguments = Vec::new();
        GameCall { game: self.unpack(id, &mut arguments).clone(), arguments: arguments.into() }
    }

    /// Gives the game, and adds the arguments to `arguments`.
    fn unpack(&self, id: CallId, arguments: &mut Vec<Value>) -> &Rc<Closure> {
        let (game, mut packed) = self.states.unpack(id);
        let Value::Closure(game) = self.states.shared(game) else {
            unreachable!("a call starts with its game")
        };
        (0..game.function().signature.slots())
            .for_each(|_| packed.next_value().push_onto(arguments));
        game
    }
}

/// Where the parts of the option in hand go.
pub(super) struct Offering<'a> {
    calls: &'a mut Calls,
    summands: &'a mut Summands<Rc<GameCall>>,
    has_sides: bool,
}

impl Offering<'_> {
    /// Adds a plain call of a game to the option in hand, and says whether it was plain.
    #[inline(always)]
    pub fn add_call(
        &mut self,
        plan: &CallPlan,
        chunk: &Chunk,
        registers: &[Value],
        running: &Rc<Closure>,
        globals: &[Global],
    ) -> bool {
        let Some((closure, member)) = plan.plain_callee(running, globals) else { return false };
        let game = self.calls.game(closure, member);
        let id = match *plan.arguments {
            [only] if let Some(heap) = chunk.read(registers, only).as_i64() => {
                self.calls.number_heap(game, heap)
            }
            ref arguments => {
                let arguments = arguments.iter().map(|&argument| chunk.read(registers, argument));
                if !arguments.clone().all(|argument| argument.summary().is_modest()) {
                    return false;
                }
                self.calls.states.number(game, arguments)
            }
        };
        self.summands.add_call(id, false);
        true
    }

    /// Ends the option in hand if the search wants another at once, and says whether it does.
    #[inline(always)]
    pub fn goes_on(&mut self) -> bool {
        self.summands.goes_on()
    }

    /// `Unset` adds nothing.
    #[inline]
    pub fn add(&mut self, option: &Value) -> Result<()> {
        if let Value::Unset = option { Ok(()) } else { self.add_position(option) }
    }

    fn add_position(&mut self, option: &Value) -> Result<()> {
        for part in option.as_option(self.has_sides)?.parts() {
            match part {
                Part::Custom(call, is_negated) => {
                    self.summands.add_call(self.calls.number(call), *is_negated)
                }
                built_in => self.summands.add_built_in(built_in.clone()),
            }
        }
        Ok(())
    }
}

/// A rule whose definitions have run.
pub struct Generator {
    floor: usize,
    base: usize,
    starts: [u32; 2],
}

impl Generator {
    pub fn has_shared_options(&self) -> bool {
        self.starts[0] == self.starts[1]
    }
}

impl Machine {
    pub(in crate::eval) fn open_rule(&mut self, calls: &Calls, id: CallId) -> Result<Generator> {
        let base = self.stack.len();
        let floor = self.waiting.len();
        let closure = calls.unpack(id, &mut self.stack);
        let frame = Frame { base, closure, member: closure.member };
        let compiled = frame.function().compiled.options.get_or_init(|| {
            let (code, options) =
                frame.function().options().expect("only `options` make a position");
            self.compiler(&frame).options(&code.block, options.clauses())
        });
        self.grow_stack(base + compiled.chunk.registers);
        let running = Activation::new(compiled.chunk.clone(), &frame, None);
        let starts = compiled.starts.map(|start| start as u32);
        // The code starts by resting, unless there are definitions.
        if starts[0] == 1 {
            self.waiting.push(running);
        } else {
            self.run(running, floor, None).inspect_err(|_| self.shrink_stack(base))?;
        }
        Ok(Generator { floor, base, starts })
    }

    /// The rule must be resting.
    pub(in crate::eval) fn start_options(&mut self, generator: &Generator, side: Side) {
        self.waiting[generator.floor].at = generator.starts[side] as usize;
    }

    /// Adds the parts of the next option to `summands`, and says whether there was one.
    #[inline]
    pub(in crate::eval) fn next_option(
        &mut self,
        generator: &Generator,
        calls: &mut Calls,
        summands: &mut Summands<Rc<GameCall>>,
    ) -> Result<bool> {
        let running = self.waiting.pop().expect("the rule waits");
        let offering =
            &mut Offering { calls, summands, has_sides: !generator.has_shared_options() };
        let halt = self.run(running, generator.floor, Some(offering))?;
        Ok(matches!(halt, Halt::Offered))
    }

    pub(in crate::eval) fn close_rule(&mut self, generator: &Generator) {
        self.waiting.truncate(generator.floor);
        self.shrink_stack(generator.base);
    }
}
