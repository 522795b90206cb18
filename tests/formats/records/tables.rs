//! CSV, TSV and other delimited tables.

use super::*;

#[test]
fn a_table_reads_the_same_in_every_dialect() {
    let table = |delimiter: &str| {
        let rows = [
            ["title", "date", "text"],
            ["Chain care", "2021-06-12", "\"Oil it, then wipe it.\""],
            ["Côte de Blé", "2021-07-30", "\"Steep; bring water\nand a low gear.\""],
        ];
        rows.map(|row| row.join(delimiter) + "\n").concat()
    };
    let commas = table(",");
    let from_excel = format!("\u{FEFF}{};;\n", table(";").replace("title", "TITLE"));
    let day_first =
        table("\t").replace("2021-06-12", "12/06/2021").replace("2021-07-30", "30/07/2021");
    let files: [Vec<u8>; _] = [
        commas.clone().into(),
        from_excel.replace('\n', "\r\n").into(),
        day_first.into(),
        table("|").replace('"', "'").into(),
        format!("sep=;\n{}", table(";")).into(),
        format!("Wheelers newsletter,,\nSaved by,Kit,\n\n{commas}Total,2,\n").into(),
        encoded(&commas, encoding_rs::WINDOWS_1252),
        format!("\u{FEFF}{commas}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for file in files {
        read("news.csv", file)
            .has("title", TITLES)
            .has("text", &["Oil it, then wipe it.", "Steep; bring water\nand a low gear."])
            .has("date", &["2021-06-12T00:00:00Z", "2021-07-30T00:00:00Z"]);
    }
}

#[test]
fn a_table_without_a_header_keeps_its_first_row_and_its_labels_apart() {
    let rows = "road bikes,Gears for the hills,A wide cassette makes long climbs much easier.\n\
        kit care,Drying wet shoes,Stuff them with paper and leave them overnight.\n\
        road bikes,Tyres for the winter,Wider tyres at lower pressure grip far better.\n";
    for content in [rows.to_owned(), format!("Our tips,,\n,,\n{rows}")] {
        read("tips.csv", content)
            .has("title", &["Gears for the hills", "Drying wet shoes", "Tyres for the winter"])
            .has(
                "fields",
                &[r#"{"1":"road bikes"}"#, r#"{"1":"kit care"}"#, r#"{"1":"road bikes"}"#],
            )
            .says("no header row");
    }
}

#[test]
fn a_table_of_numbers_has_fields_and_no_text() {
    read("bikes.csv", "mass,gears,kind\n7.5,22,road\n12.1,11,hill\n8.0,24,road\n")
        .has("text", &[""; 3])
        .has("title", &[""; 3])
        .has("fields/mass", &["7.5", "12.1", "8.0"]);
}

#[test]
fn tabs_make_a_table_of_any_file_and_a_stray_quote_swallows_nothing() {
    read(
        "labelled.txt",
        "\"Never again, he said\t0\nA fine day out\t1\nThe \"best\" climb yet\t1\n",
    )
    .has("text", &["\"Never again, he said", "A fine day out", "The \"best\" climb yet"]);
}

#[test]
fn a_cell_may_be_longer_than_any_buffer() {
    let long = "round and round\n".repeat(40_000);
    read("laps.csv", format!("title,text\nLaps,\"{long}\"\nRest,Sit down.\n"))
        .has("text", &[long.trim_end(), "Sit down."]);
}

#[test]
fn a_row_is_a_total_only_if_it_adds_up() {
    let words =
        |last: &str| read("words.csv", format!("word;count\napple;1.000,5\npear;5\n{last}\n"));
    words("total;12").has("fields/count", &["1.000,5", "5", "12"]);
    words("Summe:;1.005,50").has("fields/count", &["1.000,5", "5"]).says("a row of totals");
}

#[test]
fn further_rows_of_the_header_are_not_documents() {
    let rows = "2021-03-01,7,The bell is stuck.\n2021-03-02,8,The pump leaks.\n2021-03-03,9,All is well.\n";
    let with = |extra: &str| read("survey.csv", format!("StartDate,Mass,Comment\n{extra}\n{rows}"));
    let texts = ["The bell is stuck.", "The pump leaks.", "All is well."];
    for extra in [
        ",kg,",
        "date,number,text",
        "When did you ride?,What did it weigh?,What went wrong?",
        "Start Date,,What went wrong?\n{a},{b},{c}",
    ] {
        with(extra).has("text", &texts).says("below the header");
    }
    for first in
        ["unknown,n/a,The chain broke.", "early spring,6,The chain broke.", ",,The chain broke."]
    {
        with(first).has("text", &[&texts[..], &["The chain broke."]].concat());
    }
}

#[test]
fn every_free_answer_of_a_survey_is_text_even_among_stock_ones() {
    let parts = ["bell", "pump", "chain"];
    let answers: String =
        parts.map(|part| format!("my {part} broke on the hill,lend me a spare {part}\n")).concat();
    let export =
        read("survey.csv", format!("Q1,Q2\n{answers}{}", "No comment,No comment\n".repeat(30)));
    let wanted = "my bell broke on the hill\n\nlend me a spare bell";
    assert!(export.documents.iter().any(|document| document["text"] == wanted), "{export:?}");
}
