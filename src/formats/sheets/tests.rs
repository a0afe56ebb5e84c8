use rust_xlsxwriter::{ExcelDateTime, Format as CellFormat, Formula, Workbook, Worksheet};

use super::samples::{ods, ods_holding, refusal, rows, sheet, unzipped, xlsx, zipped};
use super::*;

const STATS: &str =
    "unit,hp,speed,role\nKnight,1200,1.5,melee\nArcher,600,2.25,\nFlyer,13500,3,air\n";

fn load(bytes: impl AsRef<[u8]>, is_keyed: bool) -> Result<table::DataTable> {
    let shape = if is_keyed { table::Shape::Keyed } else { table::Shape::List };
    let options = table::Options { shape, ..table::Options::default() };
    Ok(table::read(&sheet(bytes)?, options, &Budget::default())?.0)
}

fn read_chart(bytes: &[u8]) -> Result<chart::Chart> {
    Ok(chart::read(&sheet(bytes)?, &chart::Options::default(), &Budget::default())?.0)
}

#[test]
fn a_table_reads_alike_however_it_is_saved() {
    let clean = load(STATS, true).unwrap();
    let archer = [
        Datum::Text("Archer".into()),
        Datum::Number(Rational::whole(600)),
        Datum::Number(Rational::new(9, 4)),
    ];
    assert_eq!((&clean.rows[1][..3], &clean.rows[1][3]), (&archer[..], &Datum::Blank));
    let in_german = STATS.replace(',', ";").replace('.', ",");
    let texts = [
        STATS.trim_end().replace('\n', "\r"),
        STATS.replace(',', " , ").replace("melee", "\"melee\""),
        format!("sep=|\n{}", STATS.replace(',', "|")),
        STATS.replace("1200", "\"1,200\""),
        in_german.replace("1200", "1.200").replace("13500", "13\u{a0}500"),
        format!("Units, by role\nPatch 2, draft\n\n{in_german}"),
        format!("Exported,today\nBy,a,script\n\n{STATS},,,\n\nSource:,the wiki\nNot final\n"),
        format!(",Body,,Use\n{STATS}Total,15300,6.75,\n"),
        STATS.replace("role\n", "role\n,points,m/s,\n").replace("air", "air,,,too strong?"),
        format!("Patch:,1.2\nMode:,ranked\n{STATS}"),
        format!("Units\n\n,{}", STATS.replace('\n', "\n,")).replace(",Flyer", "\n,Flyer"),
    ];
    for text in texts {
        assert_eq!(load(&text, true).unwrap(), clean, "{text}");
    }
    assert_eq!(load(xlsx(&[("Units", &rows(STATS))]), true).unwrap(), clean);
    assert_eq!(load(ods(&rows(STATS)), true).unwrap(), clean);
}

#[test]
fn a_colon_in_the_header_does_not_make_it_a_title() {
    let table = load("unit:,hp\nKnight,n/a\nArcher,600", true).unwrap();
    assert_eq!(table.rows.len(), 2);
}

#[test]
fn code_pages_are_recognised() {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
    for (encoding, names) in [
        (WINDOWS_1251, ["Рыцарь", "Лучник"]),
        (WINDOWS_1252, ["Bogenschütze", "Épéiste"]),
        (WINDOWS_1250, ["Łucznik", "Książę"]),
        (SHIFT_JIS, ["アーチャー", "魔法使い"]),
        (GBK, ["精灵弓箭手队长", "黑暗骑士团战士"]),
    ] {
        let text = format!("unit;hp\r\n{};1\r\n{};2\r\n", names[0], names[1]);
        assert_eq!(load(encoding.encode(&text).0, true).unwrap(), load(&text, true).unwrap());
    }
    let damaged = ["\u{FEFF}unit;hp\nРыцарь;1\nЛучник".as_bytes(), b"\xFF;2"].concat();
    assert_eq!(sheet(damaged).unwrap_err().cause, Cause::Encoding);
}

#[test]
fn utf_16_needs_its_byte_order_mark() {
    let text = "юнит;hp\nРыцарь;1\n";
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let marked = Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(order));
        assert_eq!(load(&marked, true).unwrap(), load(text, true).unwrap());
        let fault = sheet(&marked[2..]).unwrap_err();
        assert!(fault.cause == Cause::Encoding && fault.message.contains("NUL"));
    }
}

#[test]
fn a_doubtful_table_is_refused_at_the_cell() {
    for (text, complaint, place) in [
        ("unit;hp\nKnight;1.200", "could be 1200 or 1.200", "1.200"),
        ("unit,hp\nKnight,\"1,200\"", "could be 1200 or 1.200", "\"1,200\""),
        ("unit,hp\nKnight,1\nKnight,2", "two rows named", "Knight"),
        ("unit,hp,hp\nKnight,1,2", "two columns named", "hp"),
        ("unit,hp\nKnight,1\n,2", "no name in the first column", "2"),
        ("unit,hp\nKnight,1\nArcher, light,2", "more cells than the header", "2"),
        ("unit,hp,,cost\nKnight,1,2,3\nArcher,4,5,6", "column that has no name", "2"),
        ("unit,hp\nKnight,#DIV/0!", "the error", "#DIV/0!"),
        ("unit,hp\n\"Knight,1\nArcher,2", "never closed", "\""),
        ("unit,hp\n\"Knight,1\n\"Archer\",2", "never closed", "\""),
        ("unit hp\nKnight 1", "only one column", "unit hp"),
    ] {
        let (message, found) = refusal(load(text, true));
        assert!(message.contains(complaint) && found == place, "{text}: {message} at {found}");
    }
}

#[test]
fn what_is_written_is_read_back() {
    let pieces = [
        "=", "+", "-", "@", "'", "\"", ",", ";", "\t", "\n", " ", "1", "234", ".", "/", "%", "e",
        "a", "Я", "Apr", "Total", "#N/A", "sep=", "```", "true", "\u{FEFF}",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let (width, height) = (random.usize(1..5), random.usize(1..5));
        let datum = |random: &mut fastrand::Rng| match random.u8(..3) {
            0 => Datum::Number(Rational::new(
                random.i64(-2000..2000),
                random.choice([1, 3, 8, 1000]).unwrap(),
            )),
            _ => Datum::Text(
                (0..random.usize(..4)).map(|_| pieces[random.usize(..pieces.len())]).collect(),
            ),
        };
        let mut header: Vec<Datum> = Vec::new();
        while header.len() < width {
            header.extend(Some(datum(&mut random)).filter(|title| !header.contains(title)));
        }
        let mut lines = vec![header.clone()];
        for _ in 0..height {
            let kept = random.usize(..width);
            let cell = |column| {
                if column == kept || random.bool() { datum(&mut random) } else { Datum::Blank }
            };
            lines.push((0..width).map(cell).collect());
        }
        for format in [Format::Csv, Format::Tsv] {
            let file = write::delimited(&lines, format);
            let budget = Budget::default();
            let sheet = Sheet::read(file.as_bytes(), format, &Hints::default(), &budget).unwrap();
            // Numbers do not always show that they are a header.
            let is_bare = header.iter().any(|title| matches!(title, Datum::Number(_)));
            let options = table::Options {
                shape: table::Shape::List,
                header: is_bare.then_some(true),
                pairs: None,
            };
            let read = table::read(&sheet, options, &budget)
                .map(|(table, _)| table)
                .map_err(|fault| fault.message);
            assert_eq!(
                read,
                Ok(table::DataTable { header: Some(header.clone()), rows: lines[1..].to_vec() }),
                "{file}"
            );
        }
    }
}

/// A chart of two picks on the sheet "Patch 2", with whatever `fill` puts in C3.
fn workbook_with(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Patch 2").unwrap();
    sheet.merge_range(0, 0, 0, 2, "Matchups", &CellFormat::new()).unwrap();
    sheet
        .write_row(1, 1, ["monk", "rogue"])
        .unwrap()
        .write_column(2, 0, ["monk", "rogue"])
        .unwrap();
    fill(sheet.write(3, 1, 0.7).unwrap());
    workbook.save_to_buffer().unwrap()
}

fn edited(workbook: &[u8], from: &str, to: &str) -> Vec<u8> {
    let edit = |(name, bytes): (String, Vec<u8>)| {
        (name, String::from_utf8(bytes).unwrap().replace(from, to).into())
    };
    zipped(&unzipped(workbook).into_iter().map(edit).collect::<Vec<_>>())
}

#[test]
fn a_workbooks_cells_are_what_they_show() {
    let computed = workbook_with(|sheet| {
        sheet.write(2, 2, Formula::new("=0.1+0.2").set_result((0.1 + 0.2).to_string())).unwrap();
    });
    assert_eq!(read_chart(&computed).unwrap().payoffs[(0, 1)], Rational::new(-1, 5));
    let dated = |moment: ExcelDateTime, format: &str| {
        workbook_with(|sheet| {
            sheet
                .write_with_format(2, 2, &moment, &CellFormat::new().set_num_format(format))
                .unwrap();
        })
    };
    for (workbook, complaint, place) in [
        (dated(ExcelDateTime::from_ymd(2025, 3, 7).unwrap(), "d-mmm"), "a date", "2025-03-07"),
        (dated(ExcelDateTime::from_hms(3, 7, 0).unwrap(), "h:mm"), "a time", "03:07:00"),
        (
            edited(&computed, "><f>0.1+0.2</f><v>0.30000000000000004", " t=\"e\"><v>#REF!"),
            "error",
            "#REF!",
        ),
        (edited(&computed, "0.30000000000000004", ""), "without its result", "=…"),
    ] {
        let (message, found) = refusal(read_chart(&workbook));
        assert!(message.starts_with("in 'Patch 2'!C3") && message.contains(complaint), "{message}");
        assert_eq!(found, place);
    }
}

#[test]
fn a_sheet_is_chosen_only_where_there_is_no_doubt() {
    let notes = rows("Read me\nDraft");
    let old = rows("a,1");
    let new = rows("b,2");
    let first_cell = |bytes: &[u8], choice: Option<Choice>| {
        let sheet = Sheet::read(
            bytes,
            Format::Workbook,
            &Hints { sheet: choice, encoding: None },
            &Budget::default(),
        )?;
        Ok(sheet.first_cell()?.text.clone())
    };
    let one = xlsx(&[("Notes", &notes), ("Empty", &Vec::new()), ("Old", &old)]);
    assert_eq!(first_cell(&one, None).unwrap(), "a");
    let two = xlsx(&[("Notes", &notes), ("Old", &old), ("New", &new)]);
    assert!(refusal(first_cell(&two, None)).0.contains("several sheets: `Old`, `New`"));
    assert_eq!(first_cell(&two, Some(Choice::Name("new".into()))).unwrap(), "b");
    assert_eq!(first_cell(&two, Some(Choice::Number(1))).unwrap(), "Read me");
    assert!(refusal(first_cell(&two, Some(Choice::Number(4)))).0.contains("no sheet 4"));
}

#[test]
fn distance_is_free_and_bulk_is_refused() {
    let distant = workbook_with(|sheet| {
        sheet.write(2, 2, 0.3).unwrap().write(1_048_575, 16_383, "here").unwrap();
    });
    assert_eq!(read_chart(&distant).unwrap().names.len(), 2);
    let repeated = |rows: u32, cell: &str| {
        format!(
            "<table:table-row table:number-rows-repeated=\"{rows}\"><table:table-cell \
             table:number-columns-repeated=\"16384\">{cell}</table:table-cell></table:table-row>"
        )
    };
    let far = sheet(ods_holding(&(repeated(1_048_575, "") + &repeated(1, "<text:p>x</text:p>"))))
        .unwrap();
    assert!(far.fault("", &far.rows[0].cells[16_383]).message.contains("Sheet1!XFD1048576"));
    for bulky in [
        ods_holding(&repeated(1_048_576, "<text:p>x</text:p>")),
        ods_holding(&repeated(1, &format!("<text:p>{}</text:p>", "x".repeat(1 << 20)))),
        zipped(&[("xl/styles.xml".into(), b"<xf/>".repeat(600_000))]),
        zipped(&[("xl/sharedStrings.xml".into(), vec![b' '; 101 << 20])]),
    ] {
        assert_eq!(sheet(bulky).unwrap_err().cause, Cause::TooLarge);
    }
}

fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let insertions =
        ["\"", ",", ";", "\n", "-", "0", "99999999999", "e308", "/0", "%", "'", "Я", "<", "Total"];
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..12));
        let (cut, replacement) = match random.u8(..5) {
            0 => (start..end, Vec::new()),
            1 => (start..start, bytes[start..end].to_vec()),
            2 => (start..bytes.len().min(start + 1), vec![random.u8(..)]),
            _ => (start..start, insertions[random.usize(..insertions.len())].into()),
        };
        bytes.splice(cut, replacement);
    }
}

#[test]
fn no_mutated_file_causes_a_panic() {
    let square = "Title\n,a,b,c,Total\na,5,6-4,30%,14\nb,4,-,1/2,14\nc,7,5,5,17\n";
    let texts =
        [square, STATS, "deck,vs,rate\na,b,60%\nb,c,\"0,5\"\nc,a,4:6\nc,b,0.5"].map(Vec::from);
    let workbooks = [xlsx(&[("Chart", &rows(square))]), ods(&rows(square))];
    let parts = workbooks.each_ref().map(|workbook| {
        unzipped(workbook)
            .into_iter()
            .filter(|(name, _)| !name.contains("theme") && !name.contains("docProps"))
    });
    let parts = parts.map(Vec::from_iter);
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..12_000 {
        let mut bytes =
            if round % 10 == 0 { random.choice(&workbooks) } else { random.choice(&texts) }
                .unwrap()
                .clone();
        mutate(&mut bytes, &mut random);
        if round % 10 == 1 {
            let mut parts = random.choice(&parts).unwrap().clone();
            let place = random.usize(..parts.len());
            mutate(&mut parts[place].1, &mut random);
            bytes = zipped(&parts);
        }
        let faults =
            [read_chart(&bytes).err(), load(&bytes, true).err(), load(&bytes, false).err()];
        for fault in faults.into_iter().flatten() {
            assert!(
                fault.marks.iter().all(|(range, _)| fault.text.get(range.clone()).is_some()),
                "{fault:?}"
            );
        }
    }
}
