//! Resolves `play` and its stages into instructions.

use std::rc::Rc;

use super::expressions::label_value;
use super::statements::declared_function;
use super::{Origin, Resolver, constant};
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Diagnostic, Span, error, warning};
use crate::eval::Reference;
use crate::eval::code::{Access, Node, NodeKind};
use crate::eval::games::sequential::script::{
    Horizon, Instruction, NameId, Pick, Script, SequentialCode,
};
use crate::eval::games::{Rules, just_two_moves};
use crate::eval::signature::Signature;
use crate::eval::value::Value;
use crate::syntax::ast::{
    Argument, BinaryOp, Clause, Expr, ExprKind, Name, Offer, Parameter, Pattern, Roster, Statement,
    StatementKind, Step,
};

#[derive(Default)]
pub(super) struct SequentialDraft {
    /// There is a place for `play` and each stage, in the order written. Only a stage has a
    /// signature.
    places: Vec<(Access, Option<Signature>)>,
    play: Option<(Access, Span)>,
    script: Script,
    /// These are the instructions of the stage that is being resolved.
    code: Vec<Instruction>,
    /// It is false after a syntax error, since the broken clause might have been any stage.
    is_whole: bool,
}

impl SequentialDraft {
    fn name(&mut self, text: &str) -> NameId {
        let names = &mut self.script.names;
        names.iter().position(|name| name == text).unwrap_or_else(|| {
            names.push(text.into());
            names.len() - 1
        }) as NameId
    }

    /// Gives the instruction's place, for `aim_here`.
    fn emit(&mut self, instruction: Instruction) -> usize {
        self.code.push(instruction);
        self.code.len() - 1
    }

    /// Makes the jump at `place` lead to the next instruction.
    fn aim_here(&mut self, place: usize) {
        let here = self.code.len();
        if let Instruction::Jump(target)
        | Instruction::JumpUnless(_, target)
        | Instruction::NextTurn { exit: target, .. } = &mut self.code[place]
        {
            *target = here;
        }
    }

    fn signatures(&self) -> impl Iterator<Item = (usize, &Signature)> {
        self.places
            .iter()
            .enumerate()
            .filter_map(|(stage, (_, signature))| Some((stage, signature.as_ref()?)))
    }
}

fn always_leaves(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Step(Step::End | Step::Go(..)) => true,
        StatementKind::Step(Step::If(branches, otherwise)) => branches
            .iter()
            .map(|(_, body)| body)
            .chain([otherwise])
            .all(|body| body.iter().any(always_leaves)),
        _ => false,
    }
}

/// A short range such as `1..6` is then built once, and not at every pick.
fn written_out(offer: Node) -> Node {
    const LONGEST: u64 = 1_000;
    if let NodeKind::Binary(BinaryOp::Range, ends) = &offer.kind
        && let [NodeKind::Constant(from), NodeKind::Constant(to)] = [&ends[0].kind, &ends[1].kind]
        && let Some((from, to)) = from.as_i64().zip(to.as_i64())
        && from.abs_diff(to) < LONGEST
    {
        return constant(Value::list(from..=to), offer.span);
    }
    offer
}

/// An economist writes an interval as `[0, 100]`, which here is two moves. Closer numbers are often
/// just two bets.
fn two_ends(offer: &Node, variable: &str) -> Option<Diagnostic> {
    const LEAST_GAP: i64 = 50;
    let NodeKind::Constant(Value::List(ends)) = &offer.kind else { return None };
    let [from, to] = ends.as_array()?.each_ref().map(Value::as_i64);
    let (from, to) = from.zip(to).filter(|&(from, to)| to.saturating_sub(from) >= LEAST_GAP)?;
    Some(just_two_moves(from, to, &format!("chooses {variable}:")).at(offer.span))
}

impl Resolver<'_> {
    /// Stages have names of their own, apart from variables and functions, and `go` may name one
    /// further down.
    pub(super) fn announce_stages<'c>(
        &mut self,
        clauses: impl Iterator<Item = &'c Clause>,
        is_whole: bool,
    ) -> SequentialDraft {
        let mut draft = SequentialDraft { is_whole, ..SequentialDraft::default() };
        let group = self.new_group();
        for clause in clauses {
            let signature = match clause {
                Clause::Play(_) => None,
                Clause::Stage(name, parameters, _) => {
                    if let Some(first) = draft
                        .signatures()
                        .find(|(_, other)| other.name == name.text)
                        .and_then(|(_, other)| other.span)
                    {
                        let twice =
                            error!(DefinedTwice, "this game has the stage `{}` twice", name.text);
                        self.report(twice.at(name.span).related(first, "first here"));
                    }
                    Some(Signature::declared(name, parameters))
                }
                _ => continue,
            };
            draft.places.push((self.new_member(group), signature));
        }
        draft
    }

    /// The clause without a name is `play`.
    pub(super) fn stage_clause(
        &mut self,
        draft: &mut SequentialDraft,
        name: Option<&Name>,
        parameters: &[Parameter],
        steps: &[Statement],
        span: Span,
    ) {
        let place = draft.places[draft.script.stages.len()].0;
        let keyword = Name {
            text: "play".into(),
            span: Span { end: span.start + "play".len() as u32, ..span },
        };
        if name.is_none() {
            draft.script.play = draft.script.stages.len();
            self.set_once(&mut draft.play, place, "`play`", keyword.span);
        }
        self.define_member(place, name.unwrap_or(&keyword), parameters, |resolver| {
            resolver.steps(draft, steps);
            constant(Value::Nothing, span)
        });
        draft.emit(Instruction::End);
        let rewrites = |own: &_| matches!(own, Instruction::StartLoop(..) | Instruction::Clear(_));
        draft.script.rewrites_slots.push(draft.code.iter().any(rewrites));
        draft.script.stages.push(std::mem::take(&mut draft.code));
    }

    pub(super) fn sequential_rules(
        &mut self,
        draft: SequentialDraft,
        horizon: Horizon<Node>,
        name: &Name,
    ) -> Option<Rules> {
        self.picked.clear();
        self.two_ends.clear();
        let Some((place, span)) = draft.play else {
            let error =
                error!(Clauses, "the game `{}` has stages, but no `play` to start from", name.text);
            self.report(error.at(name.span).help("add `play { go stage(…) }`"));
            return None;
        };
        Some(Rules::Sequential(SequentialCode {
            play: Node::new(NodeKind::Reach(place), span),
            script: Rc::new(draft.script),
            horizon,
        }))
    }

    fn steps(&mut self, draft: &mut SequentialDraft, steps: &[Statement]) {
        self.check_reached(steps);
        let first_slot = self.frame().slots;
        let clearing = steps
            .iter()
            .any(|step| declared_function(step).is_some())
            .then(|| draft.emit(Instruction::Clear(0..0)));
        self.within(steps, |resolver, hoisted| {
            for statement in steps {
                match &statement.kind {
                    StatementKind::Step(step) => resolver.step(draft, step, statement.span),
                    StatementKind::For(pattern, collection, body) => {
                        resolver.step_loop(draft, pattern, collection, |resolver, draft| {
                            resolver.steps(draft, body)
                        })
                    }
                    _ => draft
                        .code
                        .extend(resolver.statement(statement, hoisted).map(Instruction::Run)),
                }
            }
        });
        if let Some(place) = clearing {
            draft.code[place] = Instruction::Clear(first_slot..self.frame().slots);
        }
    }

    fn check_reached(&mut self, steps: &[Statement]) {
        let mut rest = steps.iter().filter(|step| declared_function(step).is_none());
        if let Some(last) = rest.find(|step| always_leaves(step))
            && let Some(unreached) = rest.next()
        {
            let warning = warning!(Unused, "play never reaches this step").at(unreached.span);
            self.report(
                warning.related(last.span, "it leaves the block here").help(
                    "play does not come back from `end` or `go`, so put the step before them",
                ),
            );
        }
    }

    fn step_loop(
        &mut self,
        draft: &mut SequentialDraft,
        pattern: &Pattern,
        collection: &Expr,
        body: impl FnOnce(&mut Self, &mut SequentialDraft),
    ) {
        let collection = self.expression(collection);
        let [slot, ..] = [(); 2].map(|()| self.new_slot());
        draft.emit(Instruction::StartLoop(collection, slot));
        self.scoped(|resolver| {
            let head = draft.emit(Instruction::NextTurn {
                slot,
                pattern: resolver.pattern(pattern, Origin::Loop),
                exit: 0,
            });
            body(resolver, draft);
            draft.emit(Instruction::Jump(head));
            draft.aim_here(head);
        });
    }

    fn step(&mut self, draft: &mut SequentialDraft, step: &Step, span: Span) {
        let instruction = match step {
            Step::Pick { .. } => {
                self.pick(draft, step, false, span);
                return;
            }
            Step::Together(choices) => {
                let mark = self.new_slot();
                draft.emit(Instruction::Mark(mark));
                choices.iter().for_each(|choice| self.joint_choice(draft, choice, None));
                Instruction::Reveal(mark)
            }
            Step::Tell(audience, value) => Instruction::Tell {
                audience: self.expressions(audience),
                name: draft.name(if let ExprKind::Name(name) = &value.kind {
                    name
                } else {
                    "told"
                }),
                value: self.expression(value),
            },
            Step::Pay(amounts) => Instruction::Pay(self.expressions(amounts), span),
            Step::Show(picture) => Instruction::Show(self.expression(picture)),
            Step::End => Instruction::End,
            Step::Go(name, arguments) => self.go(draft, name, arguments, span),
            Step::If(branches, otherwise) => {
                let mut exits = Vec::new();
                for (condition, body) in branches {
                    let skip = draft.emit(Instruction::JumpUnless(self.expression(condition), 0));
                    self.steps(draft, body);
                    exits.push(draft.emit(Instruction::Jump(0)));
                    draft.aim_here(skip);
                }
                self.steps(draft, otherwise);
                return exits.into_iter().for_each(|exit| draft.aim_here(exit));
            }
        };
        draft.emit(instruction);
    }

    /// Inside a `for`, each choice is added to a list, which `lists` notes with the choice's name.
    fn joint_choice(
        &mut self,
        draft: &mut SequentialDraft,
        statement: &Statement,
        lists: Option<&mut Vec<(Name, usize)>>,
    ) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Step(choice @ Step::Pick { player: Some(_), variable, .. }) => {
                let chosen = self.pick(draft, choice, true, span);
                if let Some(lists) = lists {
                    let list = self.new_slot();
                    lists.push((variable.clone(), list));
                    draft.emit(Instruction::Gather { list, chosen });
                }
                return;
            }
            StatementKind::For(pattern, collection, body) => {
                let Some(lists) = lists else { return self.group_choice(draft, statement) };
                return self.step_loop(draft, pattern, collection, |resolver, draft| {
                    body.iter().for_each(|choice| resolver.joint_choice(draft, choice, Some(lists)))
                });
            }
            StatementKind::Broken(remains) => return self.skip_broken(remains),
            StatementKind::Step(Step::Pick { variable, .. }) => {
                self.declare_broken(variable, Origin::Let)
            }
            StatementKind::Let(pattern, _) => {
                pattern.names().into_iter().for_each(|name| self.declare_broken(name, Origin::Let))
            }
            _ => {}
        }
        let error = error!(Misplaced, "`together` holds only choices, and loops of them")
            .at(statement.span);
        self.report(error.help(
            "move this before or after the block; a choice elsewhere can be hidden with `secretly`",
        ));
    }

    /// After a `for` of choices, each choice's name stands for the list of them.
    fn group_choice(&mut self, draft: &mut SequentialDraft, repetition: &Statement) {
        let start = draft.emit(Instruction::StartLists(Vec::new()));
        let mut lists = Vec::new();
        self.joint_choice(draft, repetition, Some(&mut lists));
        for (name, list) in &lists {
            self.declare(name, self.local(*list), Origin::Let, None);
        }
        draft.code[start] =
            Instruction::StartLists(lists.into_iter().map(|(_, list)| list).collect());
    }

    /// Gives the slot of what is picked.
    fn pick(
        &mut self,
        draft: &mut SequentialDraft,
        step: &Step,
        is_together: bool,
        span: Span,
    ) -> usize {
        let Step::Pick { player, variable, offer, audience } = step else {
            unreachable!("it is a pick")
        };
        let is_computed = matches!(offer, Offer::Plain(Roster::Computed(_)));
        let offer = match offer {
            Offer::Plain(roster) => {
                written_out(self.roster(roster, if player.is_some() { "move" } else { "outcome" }))
            }
            Offer::Weighted(outcomes) => {
                let labels = Vec::from_iter(outcomes.iter().map(|(label, _)| label.clone()));
                let first = self.roster(&Roster::Listed(labels), "outcome").span;
                let entries = outcomes.iter().map(|(label, weight)| {
                    // A chance of 50% does not make the payoffs decimals.
                    let decimals = self.decimals.count;
                    let weight = self.expression(weight);
                    self.decimals.count = decimals;
                    (constant(label_value(label), label.span), weight)
                });
                Node::new(
                    NodeKind::Map(entries.collect()),
                    outcomes.iter().fold(first, |span, (_, weight)| span.to(weight.span)),
                )
            }
        };
        self.two_ends.remove(&variable.text);
        if is_computed && player.is_some() {
            let doubt = two_ends(&offer, &variable.text);
            self.two_ends.extend(doubt.map(|doubt| (variable.text.clone(), doubt)));
        }
        let pick = Pick {
            player: player.as_ref().map(|player| self.expression(player)),
            audience: audience.as_ref().map(|audience| self.expressions(audience)),
            name: draft.name(&variable.text),
            variable: self.variable(variable, Origin::Let, None),
            offer,
            is_together,
            span,
        };
        self.picked.insert(variable.text.clone());
        draft.emit(Instruction::Pick(Box::new(pick)));
        self.frame().slots - 1
    }

    fn go(
        &mut self,
        draft: &SequentialDraft,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Instruction {
        let found = draft.signatures().find(|(_, signature)| signature.name == name.text);
        if found.is_none() && draft.is_whole {
            let hint =
                did_you_mean(&name.text, draft.signatures().map(|(_, signature)| &signature.name));
            let hint = hint.unwrap_or_else(|| {
                format!("define it beside `play`: `stage {}(…) {{ … }}`", name.text)
            });
            self.report(
                error!(UnknownName, "this game has no stage `{}`", name.text)
                    .at(name.span)
                    .help(hint),
            );
        }
        self.local_references
            .extend(found.map(|(_, stage)| Reference { place: name.span, definition: stage.span }));
        let arguments = self.arguments(arguments, found.map(|(_, signature)| signature), span);
        Instruction::Go { stage: found.map_or(0, |(stage, _)| stage), arguments, span }
    }
}
