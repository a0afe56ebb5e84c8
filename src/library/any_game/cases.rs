//! How an answer with cases is printed.

use itertools::Itertools;

use crate::document::{Block, Cell, Document};
use crate::eval::{Cases, Value};

pub fn layout(
    Cases { answers, boundaries, is_whole }: &Cases,
    each: fn(&Value) -> Document,
) -> Document {
    let document = match &answers[..] {
        [(holds, Value::Truth(true)), (_, Value::Truth(false))]
        | [(_, Value::Truth(false)), (holds, Value::Truth(true))] => {
            Document::default().verbatim(holds)
        }
        _ if *is_whole
            && let Ok(only) = answers.iter().map(|own| each(&own.1)).all_equal_value() =>
        {
            return only;
        }
        _ => side_by_side(answers, each),
    };
    boundaries.iter().fold(document, |document, boundary| document.caption(format!("{boundary}.")))
}

fn is_title(block: &Block) -> bool {
    matches!(block, Block::Heading(_))
        || matches!(block, Block::Paragraph(text) if text.ends_with(':'))
}

/// What all the cases start or end with is shown once.
fn side_by_side(answers: &[(String, Value)], each: fn(&Value) -> Document) -> Document {
    let mut layouts = answers.iter().map(|(_, answer)| each(answer).blocks).collect_vec();
    let (mut before, mut after) = (Document::default(), Vec::new());
    let are_long =
        |layouts: &[Vec<Block>]| layouts.len() > 1 && layouts.iter().all(|blocks| blocks.len() > 1);
    while are_long(&layouts) && layouts.iter().map(|blocks| &blocks[0]).all_equal() {
        before.blocks.extend(layouts.iter_mut().map(|blocks| blocks.remove(0)).last());
    }
    // A title that is true of only the start of each case must stay with it.
    if layouts.iter().all(|blocks| blocks.iter().any(is_title))
        && let Some(title) = before.blocks.pop_if(|block| is_title(block))
    {
        layouts.iter_mut().for_each(|blocks| blocks.insert(0, title.clone()));
    }
    while are_long(&layouts)
        && layouts.iter().map(|blocks| blocks.last()).all_equal()
        && matches!(layouts[0].last(), Some(Block::Caption(_)))
    {
        after.splice(..0, layouts.iter_mut().filter_map(Vec::pop).last());
    }
    let line = |blocks: &Vec<Block>| match &blocks[..] {
        [Block::Verbatim(line)] if !line.contains('\n') => Some(line.clone()),
        [Block::Bullets(lines)] if lines.len() == 1 => Some(lines[0].clone()),
        _ => None,
    };
    let conditions = answers.iter().map(|(condition, _)| condition);
    let cases = match layouts.iter().map(line).collect::<Option<Vec<_>>>() {
        Some(lines) => {
            let row = |(condition, line): (&String, String)| {
                vec![Cell::text(condition), Cell::text(line)]
            };
            before.table(["where", "the answer is"], conditions.zip(lines).map(row))
        }
        None => conditions.zip(layouts).fold(before, |document, (condition, blocks)| {
            document.heading(format!("Where {condition}:")).then(Document { blocks })
        }),
    };
    cases.then(Document { blocks: after })
}
