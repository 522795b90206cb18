//! Steps at the `browse` facade, and the same steps as flags and files.

use std::path::PathBuf;
use std::process::Output;

use buckshot::browse::{
    Algorithm, ClusterCount, Direction, Facet, Like, Order, PanePart, Settings, Step, Via, View,
};
use buckshot::command_line;
use buckshot::library::{self, Request};
use buckshot::progress::Progress;

use crate::support::{DEMO, Home, TOPICS, archive, list, strings, words};

fn open(sources: &[PathBuf]) -> View {
    let request = Request { sources: sources.to_vec(), no_cache: true, ..Request::default() };
    View::root(&library::open(&request, &Progress::default()).unwrap(), Settings::default())
}

fn take(view: &View, step: Step) -> View {
    view.apply(step, &Progress::default()).unwrap()
}

fn ids(view: &View) -> Vec<&str> {
    let mut ids: Vec<&str> = view.rows().iter().map(|&row| view.collection().id(row)).collect();
    ids.sort();
    ids
}

/// The label and size of each pane.
fn panes(view: &View) -> Vec<(String, u64)> {
    let scatter = view.scatter(&Progress::default()).unwrap();
    scatter.panes.iter().map(|pane| (pane.label.clone(), pane.size as u64)).collect()
}

/// The same, from what `scatter --json` printed.
fn printed_panes(output: &Output) -> Vec<(String, u64)> {
    let scatter = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let clusters = list(&scatter, "clusters");
    let sizes = clusters.iter().map(|cluster| cluster["size"].as_u64().unwrap());
    strings(clusters, "label").into_iter().zip(sizes).collect()
}

/// Runs a command from a script, as if it had been pasted into a shell.
fn run_script(home: &Home, command: &str) -> Output {
    let script = home.write("script.sh", format!("{command} --json\n"));
    home.program("sh").arg(script).output().unwrap()
}

fn assert_command_gives(view: &View, home: &Home) {
    let command = command_line(view);
    assert_eq!(printed_panes(&run_script(home, &command)), panes(view), "{command:.500}");
}

#[test]
fn every_step_is_given_again_by_the_command_line_and_by_a_trail_file() {
    let home = Home::new();
    let mut view = open(&[DEMO.into()]);
    let mut settings =
        Settings { banned: vec!["it's".into(), "honey".into()], ..Settings::default() };
    settings.params.k = ClusterCount::Exactly(3);
    settings.params.seed = 5;
    let like = Like {
        ids: vec![view.collection().id(view.rows()[0]).to_owned()],
        panes: vec![1],
        text: Some("$(rain); 'wet'".into()),
        ..Like::default()
    };
    let most_ids = ids(&view).into_iter().skip(20).map(str::to_owned).collect();
    let authors = view.facet(&Facet::Author, &Progress::default()).unwrap();
    let most_authors = authors.into_iter().skip(1).map(|author| author.value).collect();
    for step in [
        Step::Ids { ids: most_ids },
        Facet::Author.filter(most_authors),
        Step::dates("2000..".into()),
        Step::Drop { panes: vec![2] },
        Step::query("-\"no such\" -zeppelin"),
        Step::Adjust { settings },
        Step::Gather { panes: vec![1, 3] },
        Step::Similar { like, anywhere: true, via: Via::Index },
        Step::Threads,
        Step::Nodes { direction: Direction::BottomUp, nodes: vec![2] },
    ] {
        view = take(&view, step);
        assert_command_gives(&view, &home);
        home.write("trail.json", serde_json::to_string(&view.trail().unwrap()).unwrap());
        let output = home.run(&["scatter", DEMO, "--trail", "trail.json", "--json"]);
        assert_eq!(printed_panes(&output), panes(&view), "{:?}", view.step());
    }
}

#[test]
fn the_command_line_unsets_a_threshold_that_was_set() {
    let mut unset = Settings::default();
    unset.params.algorithm = Algorithm::Threshold;
    let mut set = unset.clone();
    set.params.threshold = Some(0.01);
    let with_threshold = take(&open(&[DEMO.into()]), Step::Adjust { settings: set });
    let without = take(&with_threshold, Step::Adjust { settings: unset });
    assert_ne!(panes(&with_threshold), panes(&without));
    assert_command_gives(&without, &Home::new());
}

/// Writes `a.jsonl`, and gives the ids of all but ten of its documents.
fn write_records(home: &Home, count: usize, id_length: usize) -> Vec<String> {
    let ids: Vec<String> = (0..count).map(|number| format!("{number:0id_length$}")).collect();
    let mut records = String::new();
    for (number, id) in ids.iter().enumerate() {
        let text = words(TOPICS[number % TOPICS.len()], 5, number);
        records += &format!("{}\n", serde_json::json!({"id": id, "text": text}));
    }
    home.write("a.jsonl", records);
    ids[10..].to_vec()
}

#[test]
fn the_command_line_takes_more_ids_than_a_query_can() {
    let home = Home::new();
    let ids = write_records(&home, 5000, 4);
    let view = take(&open(&[home.path("a.jsonl")]), Step::Ids { ids });
    assert_eq!(view.len(), 4990);
    assert!(command_line(&view).contains("--keep-id"));
    assert_command_gives(&view, &home);
}

/// Linux allows 128 KiB for one argument, and usually 2 MiB for all of them.
#[test]
fn steps_beyond_the_kernels_limits_are_saved_or_else_piped() {
    let home = Home::new();
    let ids = write_records(&home, 25_000, 100);
    home.write("ids.txt", ids.join("\n"));
    let view = take(&open(&[home.path("a.jsonl")]), Step::Ids { ids });
    assert!(command_line(&view).len() > 2 << 20);
    assert_command_gives(&view, &home);
    assert!(!home.path("home").exists());

    let report = home.out(&["export", "a.jsonl", "--ids", "ids.txt", "--format", "markdown"]);
    let command = report.lines().find(|line| line.starts_with("    buckshot")).unwrap();
    let output = home.program("sh").args(["-c", &format!("{command} --json")]).output().unwrap();
    assert_eq!(printed_panes(&output), panes(&view));
}

#[test]
fn the_command_line_keeps_an_empty_choice_and_control_characters() {
    let home = Home::new();
    let root = open(&[DEMO.into()]);
    assert_command_gives(&take(&root, Step::Ids { ids: Vec::new() }), &home);
    assert_command_gives(&take(&root, Step::query("slugs \0 \x1b")), &home);
}

#[test]
fn a_filter_takes_more_values_than_a_query_can() {
    let home = Home::new();
    let root = open(&[home.write("a.jsonl", r#"{"author": "Writer 4199", "text": "slugs"}"#)]);
    let authors = |count| (0..count).map(|number| format!("Writer {number}")).collect();
    assert_eq!(take(&root, Facet::Author.filter(authors(4199))).len(), 0);
    assert_eq!(take(&root, Facet::Author.filter(authors(4200))).len(), 1);
}

/// The first release named a collection's folders by a hash of its reading flags and its path.
#[test]
fn the_cache_and_trails_of_the_first_release_are_found() {
    let home = Home::new();
    let source = home.write("a.txt", "slugs\nsnails\n");
    let identity = format!("--lines\0{}", source.display());
    let key = format!("a-txt-{:012x}", xxhash_rust::xxh3::xxh3_64(identity.as_bytes()) >> 16);
    let cache = format!("home/.cache/buckshot/{key}");
    home.out(&["index", "a.txt", "--lines", "--index", &cache]);
    assert_eq!(home.json(&["index", "a.txt", "--lines"])["added"], 0);

    let session = r#"{"version": 1, "trail": {"steps": [{"step": "query", "query": "slugs"}]}}"#;
    home.write(&format!("home/.local/state/buckshot/trails/{key}/named/pests.json"), session);
    assert_eq!(home.lines(&["export", "a.txt", "--lines", "--trail", "pests"]).len(), 1);
}

#[test]
fn mistakes_in_filters_are_named() {
    let home = Home::new();
    for (flags, cause) in [
        (&["--filter", "colour=red"][..], "field.NAME=VALUE"),
        (&["--filter", "field.colour=red"], "no document has a field `colour`"),
        (&["--filter", "date=soon"], "`soon` is not a date"),
        (&["--keep-id", "nobody"], "no document has the id `nobody`"),
        (&["--gather", "1", "--or", "2"], "--or must follow"),
    ] {
        let message = home.error(&[&["scatter", DEMO], flags].concat());
        assert!(message.contains(cause), "{flags:?}: {message}");
    }
}

#[test]
fn a_saved_trail_keeps_its_members_after_an_update() {
    let home = Home::new();
    let sources = [home.write("a.mbox", archive(0..100))];
    let view = take(&open(&sources), Step::Gather { panes: vec![2] });
    home.write("a.mbox", archive(0..300));
    let updated = open(&sources);
    let again =
        View::replay(updated.collection(), &view.trail().unwrap(), &Progress::default()).unwrap();
    assert_eq!(ids(&again), ids(&view));
    assert_eq!(again.crumbs(), view.crumbs());
}

#[test]
fn a_previews_view_carries_over_to_the_whole() {
    let home = Home::new();
    let mut settings = Settings::default();
    settings.params.k = ClusterCount::Exactly(4);
    let part = open(&[home.write("part.mbox", archive(0..80))]);
    let whole = open(&[home.write("all.mbox", archive(0..800))]);
    let gathered = take(&View::root(part.collection(), settings), Step::Gather { panes: vec![3] });
    let carried = gathered.carry_over(whole.collection(), &Progress::default()).unwrap();
    assert_eq!(carried.len(), 200);
    assert_eq!(carried.crumbs()[1], gathered.crumbs()[1]);
    assert!(ids(&gathered).iter().all(|id| ids(&carried).contains(id)));
}

#[test]
fn a_topic_of_a_preview_keeps_its_documents_and_takes_none_of_another() {
    let home = Home::new();
    let mut settings = Settings::default();
    settings.params.k = ClusterCount::Exactly(2);
    let demo = std::fs::read_to_string(DEMO).unwrap();
    let start =
        &demo[..demo[..demo.floor_char_boundary(demo.len() * 2 / 3)].rfind("\nFrom ").unwrap()];
    let preview = View::root(open(&[home.write("start.mbox", start)]).collection(), settings);
    let gathered = take(&preview, Step::gather(vec![PanePart::topic(1, 2)]));
    let carried =
        gathered.carry_over(open(&[DEMO.into()]).collection(), &Progress::default()).unwrap();
    assert_eq!(carried.crumbs()[1], gathered.crumbs()[1]);
    let mut seen_before = ids(&carried);
    seen_before.retain(|id| ids(&preview).contains(id));
    assert_eq!(seen_before, ids(&gathered));
    assert!(carried.len() > gathered.len() && carried.len() < 3 * gathered.len());
}

#[test]
fn a_facets_counts_are_what_its_filters_keep_and_their_labels_find() {
    let view = open(&[DEMO.into()]);
    let topic = Facet::Field("x-topic".into());
    for facet in [Facet::Source, Facet::Author, Facet::Year, Facet::Month, topic] {
        let values = view.facet(&facet, &Progress::default()).unwrap();
        assert_eq!(values.iter().map(|value| value.count).sum::<usize>(), view.len());
        for value in values {
            let filtered = take(&view, facet.filter(vec![value.value]));
            let label = filtered.crumbs().pop().unwrap();
            assert_eq!(filtered.len(), value.count, "{label}");
            assert_eq!(ids(&take(&view, Step::query(&label))), ids(&filtered), "{label}");
        }
    }
}

#[test]
fn lists_keep_threads_together_and_one_thread_does_not_fill_the_hits() {
    let view = open(&[DEMO.into()]);
    let progress = Progress::default();
    let date = |row| view.collection().date(row);
    let list = view.list(&[], Order::Date, &progress).unwrap();
    assert_eq!(list.rows.len(), view.len());
    for thread in &list.threads {
        assert!(list.rows[thread.clone()].is_sorted_by_key(|&row| date(row)));
    }
    assert!(list.threads.iter().rev().is_sorted_by_key(|thread| date(list.rows[thread.end - 1])));

    let longest = list.threads.iter().max_by_key(|thread| thread.len()).unwrap();
    assert!(longest.len() > 4);
    let id = view.collection().id(list.rows[longest.start]).to_owned();
    let like = Like { ids: vec![id], ..Like::default() };
    let hits = take(&view, Step::Similar { like, anywhere: false, via: Via::Index });
    let hits = hits.list(&[], Order::Score, &progress).unwrap();
    assert!(hits.threads.iter().all(|thread| thread.len() <= 3));
}

#[test]
fn cancelled_work_says_so() {
    let view = open(&[DEMO.into()]);
    let progress = Progress::default();
    progress.cancel();
    assert!(view.scatter(&progress).unwrap_err().is::<buckshot::progress::Cancelled>());
}
