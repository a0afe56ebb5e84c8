//! The identities among the minors of a table.
//!
//! The solutions of its linear systems are quotients of minors, so most conditions are on them. They meet
//! the three-term Grassmann-Plücker relations (Björner and others, 1999), and more where cells share a
//! letter. These are exponentially many, so only small tables get them, and only in a long statement.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::polynomial::Polynomial;
use super::workshop::{Id, Worked, Workshop};
use super::{Formula, Letters};

/// A table may have this many rows and columns together.
const MOST_LINES: usize = 7;
/// Neither a table nor a polynomial that is compared with others may be larger.
const MOST_PARTS: usize = 120;
const STEPS_BEFORE_RELATING: u64 = 30_000_000;
const STEPS_PER_MINOR: usize = 30_000;
const NO_TERM: (i8, [Option<Id>; 2]) = (0, [None; 2]);

/// Each is primitive and upright, and holds a letter.
type Pool = IndexSet<Polynomial, FxBuildHasher>;

impl Letters {
    /// Tells that questions will be about the minors of this table, with a border of ones. That pays where
    /// they are about both its rows and its columns, and otherwise only slows each search.
    pub fn expect_minors(&self, table: &[Vec<Formula>]) {
        if table.len() + table[0].len() <= MOST_LINES
            && table.iter().flatten().map(Formula::size).sum::<usize>() <= MOST_PARTS
            && table.iter().flatten().all(|cell| cell.bottom.is_constant())
        {
            let scale = Formula::common_denominator(table.iter().flatten());
            let whole = |row: &Vec<Formula>| row.iter().map(|cell| (cell * &scale).top).collect();
            self.workshop().tables.entry(table.iter().map(whole).collect()).or_default();
        }
    }
}

/// Adds the relations of the tables that have none yet, if that is worth its cost by now.
pub(super) fn relate_minors(shop: &mut Workshop) -> Worked<()> {
    while shop.work.steps() >= STEPS_BEFORE_RELATING
        && let Some((table, is_related)) = shop.tables.iter_mut().rfind(|one| !*one.1)
    {
        *is_related = true;
        let table = table.clone();
        relate(&table, shop)?;
    }
    Ok(())
}

pub(super) fn relate(table: &[Vec<Polynomial>], shop: &mut Workshop) -> Worked<()> {
    let (rank, count) = (table.len() + 1, table.len() + table[0].len() + 2);
    let mut minors = minors(table);
    // Minors without any of the border are seldom asked about, and would slow every inference.
    let border = bits(&[table[0].len(), count - 1]);
    minors.retain(|columns, minor| columns & border != 1 << (count - 1) || minor.is_constant());
    let signed =
        FxHashMap::from_iter(minors.iter().map(|(&columns, minor)| (columns, signed(minor, shop))));
    for shared in (0..count).combinations(rank - 2).map(|shared| bits(&shared)) {
        for [a, b, c, d] in
            (0..count).filter(|column| shared >> column & 1 == 0).array_combinations()
        {
            let term = |(sign, pairs): (i8, [[usize; 2]; 2])| {
                let [one, other] = pairs.map(|pair| signed.get(&(shared | bits(&pair))));
                Some((sign * one?.0 * other?.0, [one?.1, other?.1]))
            };
            let terms = [(1, [[a, b], [c, d]]), (-1, [[a, c], [b, d]]), (1, [[a, d], [b, c]])];
            if let [Some(first), Some(second), Some(third)] = terms.map(term) {
                shop.relations.add([first, second, third]);
            }
        }
    }
    let short = minors.values().filter(|minor| !minor.is_constant() && minor.size() <= MOST_PARTS);
    let mut pool = short.map(|minor| minor.primitive().upright()).sorted().collect();
    relate_factors(&mut pool, shop);
    relate_sums(&pool, shop);
    shop.work.spend(STEPS_PER_MINOR * minors.len())
}

/// The sign of its highest term, and the number of what is left without that and its content.
fn signed(polynomial: &Polynomial, shop: &mut Workshop) -> (i8, Option<Id>) {
    let id = (!polynomial.is_constant()).then(|| shop.id(&polynomial.primitive().upright()));
    (polynomial.leading_sign(), id)
}

/// Each factor joins the pool.
fn relate_factors(pool: &mut Pool, shop: &mut Workshop) {
    let mut next = 0;
    while let Some(product) = pool.get_index(next).cloned() {
        next += 1;
        let (factor, _) = product.factors().powers.swap_remove(0);
        if factor != product {
            let factors = [product.over(&factor), factor];
            let [whole, one, other] =
                [&product, &factors[0], &factors[1]].map(|own| Some(shop.id(own)));
            shop.relations.add([(1, [whole, None]), (-1, [one, other]), NO_TERM]);
            pool.extend(factors);
        }
    }
}

/// Finds each three of which one is a weighted sum of the others. Two of them have the same highest
/// monomial, and what is left when that cancels is either the third or the same for all.
fn relate_sums(pool: &Pool, shop: &mut Workshop) {
    let mut by_monomial = BTreeMap::<_, Vec<_>>::new();
    for one in pool {
        let (number, powers) = one.terms().pop().expect("it holds a letter");
        by_monomial.entry(powers).or_default().push((one, Polynomial::Constant(number)));
    }
    for alike in by_monomial.into_values() {
        for (middle, leading) in &alike {
            let (own, mut gaps) = (Some(shop.id(middle)), Vec::new());
            for (other, others_leading) in alike.iter().filter(|other| other.0 != *middle) {
                let gap = &(*other * leading) - &(*middle * others_leading);
                let (sign, gap, other) =
                    (gap.leading_sign(), gap.primitive().upright(), Some(shop.id(other)));
                if gap.is_constant() || pool.contains(&gap) {
                    let gap = signed(&gap, shop).1;
                    shop.relations.add([
                        (1, [own, None]),
                        (sign, [gap, None]),
                        (-1, [other, None]),
                    ]);
                }
                for &(.., opposite) in
                    gaps.iter().filter(|(way, known, _)| (*way, known) == (-sign, &gap))
                {
                    shop.relations.add([
                        (1, [opposite, None]),
                        (1, [other, None]),
                        (-1, [own, None]),
                    ]);
                }
                gaps.push((sign, gap, other));
            }
        }
    }
}

fn bits(columns: &[usize]) -> u32 {
    columns.iter().map(|column| 1 << column).sum()
}

/// The largest minors of the bordered table beside an identity matrix, by the bits of their columns.
/// Each is expanded along its last row.
pub(super) fn minors(table: &[Vec<Polynomial>]) -> FxHashMap<u32, Polynomial> {
    let (rank, width) = (table.len() + 1, table[0].len() + 1);
    let one_if = |is_one: bool| Polynomial::Constant(u8::from(is_one).into());
    let cell = |row: usize, column: usize| match table.get(row).and_then(|own| own.get(column)) {
        Some(cell) => cell.clone(),
        None if column < width => one_if((row, column) != (rank - 1, width - 1)),
        None => one_if(column - width == row),
    };
    (0..rank).fold(FxHashMap::from_iter([(0, Polynomial::ONE)]), |above, row| {
        let expanded = |columns: Vec<usize>| {
            let all = bits(&columns);
            let term = |&column: &usize| &cell(row, column) * &above[&(all ^ 1 << column)];
            (all, columns.iter().fold(Polynomial::ZERO, |sum, column| &term(column) - &sum))
        };
        (0..rank + width).combinations(row + 1).map(expanded).collect()
    })
}
