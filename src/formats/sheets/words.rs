//! What the text of a cell suggests: the same name, a total, a date, a formula.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

const TOTALS: &str = "total totals sum average avg mean overall σ ∑ итого итог всего сумма \
                      среднее средний разом summe gesamt durchschnitt mittelwert schnitt somme \
                      moyenne suma promedio soma média totale razem średnia 合計 合计 总计 平均 \
                      합계 평균";
/// These words head the other columns that stand beside a chart.
const REMARKS: &str = "grand rank ranking tier score points pts win wins winrate wr rate games \
                       matches played popularity share pick usage note notes comment comments \
                       place ранг тир место очки винрейт побед игр примечание заметки";
const MONTHS: &str = "january february march april may june july august september october \
                      november december januar februar märz mrz mai juni juli oktober dezember \
                      janv févr avr juin juil août déc ene abr ago dic января февраля марта \
                      апреля мая май июня июля августа сентября октября ноября декабря";
const ERRORS: &str = "#DIV/0! #N/A #NAME? #NULL! #NUM! #REF! #VALUE! #SPILL! #CALC! #ERROR! \
                      #FIELD! #BLOCKED! #CONNECT! #BUSY! #UNKNOWN! #GETTING_DATA \
                      #ДЕЛ/0! #Н/Д #ЗНАЧ! #ССЫЛКА! #ИМЯ? #ЧИСЛО! #ПУСТО! #ПЕРЕНОС! \
                      #NV #WERT! #BEZUG! #ZAHL! #ÜBERLAUF! #KALK! \
                      #VALEUR! #NOM? #NOMBRE! #NUL! #EPARS! \
                      #¡DIV/0! #N/D #¿NOMBRE? #¡NULO! #¡NUM! #¡REF! #¡VALOR! \
                      #NOME? #NULO! #NÚM! #VALOR! #VALORE! #RIF! #NULLO! \
                      #DEEL/0! #N/B #NAAM? #LEEG! #GETAL! #VERW! #WAARDE! \
                      #DZIEL/0! #N/D! #NAZWA? #ZERO! #LICZBA! #ADR! #ARG! \
                      #DIVISION/0! #SAKNAS! #NAMN? #SKÄRNING! #OGILTIGT! #REFERENS! #VÄRDEFEL! \
                      #I/T #NAVN? #REFERENCE! #VÆRDI! #VERDI! \
                      #JAKO/0! #PUUTTUU! #NIMI? #TYHJÄ! #LUKU! #VIITTAUS! #ARVO! \
                      #DĚLENÍ_NULOU! #NENÍ_K_DISPOZICI #NÁZEV? #ČÍSLO! #ODKAZ! #HODNOTA! \
                      #ZÉRÓOSZTÓ! #HIÁNYZIK #NÉV? #NULLA! #SZÁM! #HIV! #ÉRTÉK! \
                      #SAYI/0! #YOK #AD? #BOŞ! #SAYI! #BAŞV! #DEĞER!";

static ERROR_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| ERRORS.split(' ').collect());
static TOTAL_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| TOTALS.split(' ').collect());
static REMARK_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| TOTALS.split(' ').chain(REMARKS.split(' ')).collect());
/// What a date may hold besides digits: a month, whole or cut short, or a unit.
static DATE_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let shortened =
        |month: &'static str| month.char_indices().skip(3).take(2).map(|(end, _)| &month[..end]);
    let units = ["am", "pm", "年", "月", "日", "년", "월", "일"];
    MONTHS.split(' ').flat_map(|month| shortened(month).chain([month])).chain(units).collect()
});

fn is_invisible(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}')
}

pub fn trimmed(text: &str) -> &str {
    text.trim_matches(is_invisible)
}

/// Names that differ only in case or spaces fold to the same text.
pub fn folded(name: &str) -> String {
    let visible = name.chars().filter(|&character| !is_invisible(character));
    if name.is_ascii() {
        visible.map(|character| character.to_ascii_lowercase()).collect()
    } else {
        // By way of capitals, `ß` meets `SS`.
        visible.nfc().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
    }
}

pub fn words(text: &str) -> impl Iterator<Item = String> {
    let is_in_word = |character: char| character.is_alphabetic() || character == '∑';
    text.split(move |character| !is_in_word(character))
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Whether one of the text's words is in `list`, which has spaces between its words.
pub fn mentions(text: &str, list: &str) -> bool {
    words(text).any(|word| is_among(&word, list))
}

/// "Total" and "Avg. win rate" name totals, but "Mean Machine" does not.
pub fn is_total(name: &str) -> bool {
    !name.contains(char::is_numeric)
        && is_remark(name)
        && words(name).any(|word| TOTAL_WORDS.contains(&*word))
}

/// Whether the name heads something other than an opponent.
pub fn is_remark(name: &str) -> bool {
    matches!(name, "#" | "%" | "№")
        || words(name).all(|word| REMARK_WORDS.contains(&*word)) && words(name).next().is_some()
}

/// Whether the text is an error value, in any of the languages that spreadsheets write them in.
pub fn is_error(text: &str) -> bool {
    match text.strip_prefix("Err:") {
        Some(number) => number.len() == 3 && number.bytes().all(|byte| byte.is_ascii_digit()),
        None => text.starts_with('#') && ERROR_WORDS.contains(text),
    }
}

/// Whether the cell's text introduces the cell beside it, as `Patch:` does.
pub fn is_caption(text: &str) -> bool {
    text.ends_with([':', '：'])
}

/// Whether the text stands where a value is not known.
pub fn is_placeholder(text: &str) -> bool {
    text.chars().all(|sign| sign.is_ascii_punctuation() || " ×·•…■–—".contains(sign))
        || ["n/a", "na", "nan"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Dates look like `6-Apr`, `04.06.2025`, `6:04:00 AM` or `6月4日`.
pub fn is_date(text: &str) -> bool {
    let numbers =
        text.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    match (numbers, words(text).next()) {
        (0, _) => false,
        (_, Some(_)) => words(text).all(|word| DATE_WORDS.contains(&*word)),
        (_, None) => {
            numbers >= 3 && ['-', '/', '.', ':'].iter().any(|&mark| text.matches(mark).count() == 2)
        }
    }
}

/// Whether a spreadsheet, or our own reader, would take the text for anything but itself.
pub fn is_changed_by_spreadsheets(text: &str) -> bool {
    let may_be_number = text.contains(char::is_numeric)
        && !text.contains(|letter: char| letter.is_alphabetic() && !"eEｅＥ".contains(letter));
    text.is_empty()
        || trimmed(text) != text
        || text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with("```")
        || text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sep="))
        || ["true", "false"].iter().any(|truth| text.eq_ignore_ascii_case(truth))
        || may_be_number
        || is_date(text)
        || is_error(text)
}

/// Whether a row that starts with this text could be taken for totals or for a title.
pub fn marks_its_row(text: &str) -> bool {
    is_total(text) || is_caption(text)
}

/// The text after an apostrophe that marks it as text. The one in `'Tis` is no such mark.
pub fn unguarded(contents: &str) -> Option<&str> {
    let text = contents.strip_prefix('\'')?;
    let core = text.trim_start_matches('\'');
    (is_changed_by_spreadsheets(core) || is_changed_by_spreadsheets(text) || marks_its_row(core))
        .then_some(text)
}
