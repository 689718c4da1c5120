//! Text files as people save them.

use crate::support::{cells, read, try_read};
use leastwise::data::Kind;
use leastwise::import::{Delimiter, Import, KindChoice, Mark, Options};

const CLEAN: &str = "town|price|size / Ely|1250.5|3 / Bath|-980.25|2 / York|2100|4";

fn notes(import: &Import) -> String {
    import.notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_spelling_gives_the_same_table() {
    for text in [
        "town,price,size\nEly,1250.5,3\nBath,-980.25,2\nYork,2100,4",
        "\u{feff}town,price,size\r\nEly,1250.5,3\r\n\r\nBath,-980.25,2\r\nYork,2100,4\r\n,,\r\n",
        "town;price;size\rEly;1.250,5;3\rBath;−980,25;2\rYork;2 100;4\r",
        "sep=;\ntown;price;size\nEly;1250,5;3\nBath;-980,25;2\nYork;2100;4\n",
        "town\tprice\tsize\nEly\t$1,250.50\t3\nBath\t($980.25)\t2\nYork\t$2,100.00 \t4\n",
        "| town | price | size |\n|---|---|---|\n| Ely | 1250.5 | 3 |\n| Bath | -980.25 | 2 |\n| York | 2100 | 4 |\n",
        "town    price  size\nEly    1250.5     3\nBath  -980.25     2\nYork     2100     4\n",
        "\"town\", \"price\", \"size\"\n\"Ely\", 1250.5%, 3\n\"Bath\", -980.25%, 2\n\"York\", 2100%, 4\n",
        "House prices, 2021\n\ntown,price,size\n,(GBP),(rooms)\nEly,1250.5,3\nBath,-980.25,2\nYork,2100,4\nTotal,2370.25,9\n\nSource: a survey\n",
        "town,price,size\n,$,-\nEly\0,1250.5,3 kg\nBath,-980.25,2 kg\nYork,2100,4kg\n",
        "town,price,size,\nEly,1250.5,3,\nBath,-980.25,2,\ntown,price,size,\nYork,2100,4,\n",
    ] {
        assert_eq!(cells(&read(text).table), CLEAN, "{text}");
    }
}

#[test]
fn any_encoding() {
    let text = "région,température\nÎle-de-France,12\nRhône-Alpes côté été,14\n";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [
        encoding_rs::WINDOWS_1252.encode(text).0.to_vec(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.replace('é', "e\u{301}").into(),
    ] {
        assert_eq!(cells(&read(bytes).table), cells(&read(text).table));
    }
}

#[test]
fn what_was_decided_is_said() {
    for (text, expected, said) in [
        ("1,2\n3,4.5\n", "V1|V2 / 1|2 / 3|4.5", "No row of names"),
        ("x y\nr1 1 2\nr2 3 4\n", "row|x|y / r1|1|2 / r2|3|4", "row names"),
        (",x,x\n1,5,6\n2,7,9\n", "row|x|x_2 / 1|5|6 / 2|7|9", "repeated name"),
        ("x,y\n1,NA\n2,n/a\n3,.\n4,..\n5,?\n6,#N/A\n7,8\n", "x|y / 1| / 2| / 3| / 4| / 5| / 6| / 7|8", "as missing"),
        ("x,y\n1,2\n2,oops\n3,4\n4,7\n", "x|y / 1|2 / 2| / 3|4 / 4|7", "“oops” in row 2"),
        ("x\ty\n1\t1,234\n2\t5,678\n", "x|y / 1|1234 / 2|5678", "It was read as 1234"),
        ("d,y\n03/04/2020,1\n05/06/2021,2\n", "d|y / 2020-03-04|1 / 2021-05-06|2", "read as 4 March 2020"),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", "x|y|z / 1|2|3 / 4|5| / 6|7|8", "short row 2"),
        ("x,y\n1,2\n3,4,5\n6,7\n8,9\n", "x|y / 1|2 / 6|7 / 8|9", "line 3"),
    ] {
        let import = read(text);
        assert_eq!(cells(&import.table), expected);
        assert!(notes(&import).contains(said), "{text}: {}", notes(&import));
    }
}

#[test]
fn tables_copied_from_books_and_other_programs() {
    for (text, expected) in [
        ("Stadt;Miete\nA;1.200\nB;950\nC;1.450\n", "Stadt|Miete / A|1200 / B|950 / C|1450"),
        ("x,y\n1,1.200\n2,0.950\n3,1.450\n", "x|y / 1|1.2 / 2|0.95 / 3|1.45"),
        (
            "                   mpg cyl\nMazda RX4         21.0   6\nDatsun 710        22.8   4\nHornet Sportabout 18.7   8\n",
            "row|mpg|cyl / Mazda RX4|21|6 / Datsun 710|22.8|4 / Hornet Sportabout|18.7|8",
        ),
        (
            "State Income Rate\nNew York 52 4.1\nOhio 41 5.2\nNorth Dakota 44 2.2\n",
            "State|Income|Rate / New York|52|4.1 / Ohio|41|5.2 / North Dakota|44|2.2",
        ),
        ("x 1 2 3 4 5\ny 2.1 3.9 6.2 7.8 10.1\n", "x|y / 1|2.1 / 2|3.9 / 3|6.2 / 4|7.8 / 5|10.1"),
        ("x,1,2,3,4,5,6\ny,2.1,3.9,6.2,7.8,9.5,1.5\n", "x|y / 1|2.1 / 2|3.9 / 3|6.2 / 4|7.8 / 5|9.5 / 6|1.5"),
        ("# x y\n1 2\n2 4\n3 7\n", "x|y / 1|2 / 2|4 / 3|7"),
        ("rent,sqft\n1950,2000\n1500,1600\n900,950\n", "rent|sqft / 1950|2000 / 1500|1600 / 900|950"),
        ("name,x,y\nAnn,absent,absent\nBob,1,2\nCy,2,4\nDi,3,5\n", "name|x|y / Ann|| / Bob|1|2 / Cy|2|4 / Di|3|5"),
        ("x,y\n1,4.1*\n2,5.4 p\n3,6[a]\n4,7\n", "x|y / 1|4.1 / 2|5.4 / 3|6 / 4|7"),
        ("fy,y\n2008-09,1\n2009-10,2\n", "fy|y / 2008-09|1 / 2009-10|2"),
        ("x,y\n1,\" $ 1,200.00 \"\n2,\" $ -   \"\n3,$5\n", "x|y / 1|1200 / 2|0 / 3|5"),
        ("rating,x\nGood,5\nPoor,4\nGood,6\nAverage,2\n", "rating|x / Good|5 / Poor|4 / Good|6 / Average|2"),
        (
            "Q1,Q2,Q3\nYour age?,Your height?,Your weight?\n{a},{b},{c}\n20,170,60\n30,180,80\n",
            "Q1|Q2|Q3 / 20|170|60 / 30|180|80",
        ),
    ] {
        assert_eq!(cells(&read(text).table), expected, "{text}");
    }
}

#[test]
fn dates_in_common_spellings() {
    for date in [
        "2021-02-25",
        "25/02/2021",
        "2/25/2021",
        "25.02.2021",
        "25-Feb-21",
        "\"Feb 25, 2021\"",
        "25 February 2021",
        "2021-02-25T00:00:00Z",
    ] {
        let column = &read(format!("when,y\n{date},1\n{date},2\n")).table.columns[0];
        assert_eq!((&column.kind, column.text(column.values[0])), (&Kind::Date, "2021-02-25".into()), "{date}");
    }
}

#[test]
fn each_decision_can_be_overruled() {
    let kinds = [("a".into(), KindChoice::Category)].into();
    let options = Options {
        delimiter: Some(Delimiter::Semicolon),
        decimal: Some(Mark::Point),
        header: Some(2),
        footer: Some(1),
        kinds,
        ..Options::default()
    };
    let table = try_read("p;q\na;b\n1;1,500\n2;2,500\n3;4,000\n", &options).unwrap().table;
    assert_eq!((cells(&table), table.columns[0].is_category()), ("a|b / 1|1500 / 2|2500".into(), true));
}

#[test]
fn refusals_name_the_cause() {
    let wide = format!("{0}\n{0}\n", vec!["1"; 2001].join(","));
    for (text, said) in [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("%PDF-1.7", "PDF"),
        ("x,y\n1,\"2\n3,4\n", "quotation mark"),
        ("\0\u{1}\u{2}", "not a text file"),
        (&wide, "2,000"),
    ] {
        let message = try_read(text, &Options::default()).unwrap_err();
        assert!(message.contains(said), "{message}");
    }
}

/// Past 5,000 rows numbers take a short cut, and past 2 MB a file comes in parts.
#[test]
fn a_large_file_reads_as_a_small_one_does() {
    let rows = 150_000;
    let line = |i: usize| match i {
        70_000 => "g0,oops,1".into(),
        80_000 => "g0,80000.5".into(),
        90_000 => "g0,90000.5,1,extra".into(),
        140_000 => "\"g,9\", 140000.5 ,NA".into(),
        i => format!("g{},{i}.5,{}", i % 7, i % 3),
    };
    for ending in ["\n", "\r\n", "\r"] {
        let import =
            read(format!("g,x,y{ending}{}{ending}Total,1,2", (0..rows).map(line).collect::<Vec<_>>().join(ending)));
        let expected = (0..rows).filter(|&i| i != 90_000).map(|i| (i != 70_000).then_some(i as f64 + 0.5));
        assert!(import.table.columns[1].values.iter().map(|&x| Some(x).filter(|x| !x.is_nan())).eq(expected));
        assert_eq!(
            (import.table.columns[0].levels().unwrap().len(), import.table.columns[2].values.summary().count),
            (8, rows - 3)
        );
        for said in ["“oops” in row 70001", "line 90002", "short row 80001", "Total"] {
            assert!(notes(&import).contains(said), "{}", notes(&import));
        }
    }
}

#[test]
fn later_rows_can_overturn_the_first() {
    let lines: String =
        (0..9000).map(|i| if i < 1000 { format!("{i:03};1.500\n") } else { format!("id{i};2.500,5\n") }).collect();
    let table = read(format!("code;amount\n{lines}")).table;
    assert_eq!((table.columns[0].text(table.columns[0].values[7]), table.columns[1].values[0]), ("007".into(), 1500.0));
}
