//! JSON and JSON Lines.

use super::*;

#[test]
fn json_records_are_found_wherever_they_are_kept() {
    let first = r#"{"headline":"Chain care","body":"Oil it.","user":{"name":"Kit"}}"#;
    let second = r#"{"headline":"Côte de Blé","body":null,"km":NaN}"#;
    for json in [
        format!("[{first},\n{second},]"),
        format!("{first}\n{second}\n"),
        format!(r#"{{"count":2,"hits":{{"rides":[{first},{second}]}}}}"#),
        format!(r#"{{"train":[{first}],"test":[{second}]}}"#),
        format!(r#"{{"r1":{first},"r2":{second}}}"#),
    ] {
        read("rides.json", json)
            .has("title", TITLES)
            .has("text", &["Oil it.", ""])
            .has("author", &["Kit", ""]);
    }
}

#[test]
fn json_written_by_columns_is_refused_with_advice() {
    read("frame.json", r#"{"title":{"0":"A"},"text":{"0":"B"}}"#).is_refused().says("orient");
}

#[test]
fn an_article_with_its_comments_is_one_document() {
    let comment = r#"{"headline":"Chain care","body":"Oil it.","user":{"name":"Kit"}}"#;
    let post = format!(r#"{{"title":"News","text":"Read on.","comments":[{comment},{comment}]}}"#);
    read("post.json", post).has("title", &["News"]);
}

#[test]
fn a_bad_json_line_is_named_and_the_rest_are_read() {
    read("a.jsonl", "{\"text\":\"Brok\n{\"text\":\"First.\"}\n\nnonsense\n{\"text\":\"Last.\"}")
        .has("text", &["First.", "Last."])
        .says("line 1:")
        .says("line 4:");
}

#[test]
fn a_paper_is_not_a_list_of_its_paragraphs_or_references() {
    let parts = vec![serde_json::json!({"text": "Oil the chain after every wet ride."}); 8];
    for key in ["body_text", "references", "sections"] {
        let paper = serde_json::json!({"metadata": {"title": "Chain care"}, key: parts});
        read("paper.json", paper.to_string()).has("title", &["Chain care"]).says("--record");
    }
}

#[test]
fn records_within_records_get_a_note_and_can_be_asked_for() {
    let post = |part: &str| serde_json::json!({"body": format!("The {part} is stuck.")});
    let topic = |name: &str| serde_json::json!({"name": name, "posts": (["bell", "pump", "lamp"].map(post))});
    let folder = Folder::new()
        .with("forum.json", serde_json::json!([topic("Repairs"), topic("Rides")]).to_string());
    folder.read().says(r#"many of "posts"; --record"#);
    folder
        .read_with(&["--record", "posts"])
        .has("text", &["The bell is stuck.", "The pump is stuck.", "The lamp is stuck."].repeat(2))
        .has("fields/parent.name", &["Repairs", "Rides"].repeat(3));
}
