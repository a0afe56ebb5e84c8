//! The picks of a chart, by the cells that name them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::layout::LAYOUTS_HELP;
use crate::formats::sheets::numbers::Notation;
use crate::formats::sheets::{Cell, Datum, Fault, Result, Sheet};

pub struct Picks<'a> {
    pub sheet: &'a Sheet,
    pub cells: Vec<Cell>,
}

impl Picks<'_> {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn title(&self, [pick, opponent]: [usize; 2]) -> String {
        format!("{} against {}", self.cells[pick], self.cells[opponent])
    }

    pub fn fault(&self, message: String, pair: [usize; 2]) -> Fault {
        self.sheet.fault_among(message, &pair.map(|pick| (&self.cells[pick], "")))
    }

    pub fn given_twice(&self, pair: [usize; 2], again: &Cell, first: &Cell) -> Fault {
        let message = format!("{} is given twice", self.title(pair));
        self.sheet.fault_among(message, &[(again, "the second time"), (first, "the first time")])
    }

    pub fn check_enough(&self) -> Result<()> {
        let (found, cell) = match &self.cells[..] {
            [] => ("no match between two different picks".into(), self.sheet.first_cell()?),
            [only] => (format!("only the pick {only}"), only),
            _ => return Ok(()),
        };
        let message = format!("found {found}, but a chart has at least two picks");
        Err(self.sheet.fault(message, cell).help(LAYOUTS_HELP))
    }

    pub fn names(&self) -> Result<Vec<Datum>> {
        let mut seen = FxHashMap::default();
        let name = |cell| {
            self.sheet.check_computed(cell)?;
            let name = match cell.datum(Notation::NoThousands) {
                Some(Datum::Text(text)) => Datum::Text(text.split_whitespace().join(" ")),
                number => number.unwrap_or(Datum::Blank),
            };
            match seen.insert(name.clone(), cell) {
                Some(first) => {
                    Err(self.sheet.repeated("row", cell, first).help("rename one of them"))
                }
                None => Ok(name),
            }
        };
        self.cells.iter().map(name).collect()
    }
}

/// Numbers names in the order in which they come. Case and spaces do not tell names apart.
#[derive(Default)]
pub struct Roster {
    /// A long log spells few names many times, so each spelling is folded once.
    by_spelling: FxHashMap<String, usize>,
    by_key: FxHashMap<String, usize>,
    pub cells: Vec<Cell>,
}

impl Roster {
    pub fn find(&self, name: &Cell) -> Option<usize> {
        self.by_spelling.get(&name.text).or_else(|| self.by_key.get(&name.key())).copied()
    }

    pub fn add(&mut self, sheet: &Sheet, name: &Cell) -> Result<usize> {
        if let Some(&pick) = self.by_spelling.get(&name.text) {
            return Ok(pick);
        }
        sheet.check_computed(name)?;
        let pick = *self.by_key.entry(name.key()).or_insert(self.cells.len());
        if pick == self.cells.len() {
            self.cells.push(name.clone());
        }
        self.by_spelling.insert(name.text.clone(), pick);
        Ok(pick)
    }
}

/// The first of a row's two names that is a word such as `Total`.
pub fn total_among(names: [&Cell; 2]) -> Option<&Cell> {
    names.into_iter().find(|name| name.is_called_total())
}

/// Gives the picks of a list of pairs, and the two picks of each row. They come in the order of
/// their own rows, and those that are only opponents come last.
pub fn numbered_by_own_rows<'a>(
    sheet: &Sheet,
    rows: impl Iterator<Item = [&'a Cell; 2]> + Clone,
) -> Result<(Vec<Cell>, Vec<[usize; 2]>)> {
    let mut roster = Roster::default();
    let mut pairs = Vec::new();
    for [own, _] in rows.clone() {
        pairs.push([roster.add(sheet, own)?; 2]);
    }
    for (pair, [_, opponent]) in pairs.iter_mut().zip(rows) {
        pair[1] = roster.add(sheet, opponent)?;
    }
    Ok((roster.cells, pairs))
}
