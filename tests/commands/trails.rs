//! Steps at the `browse` facade, and the same steps as flags and files.

use buckshot::browse::{
    ClusterCount, Direction, Facet, Like, Order, Request, Settings, Step, Via, View,
};
use buckshot::library;
use buckshot::progress::Progress;

use crate::support::{DEMO, Home, archive, list};

fn open(sources: &[std::path::PathBuf]) -> View {
    let request = Request { sources: sources.to_vec(), no_cache: true, ..Request::default() };
    View::root(&library::open(&request, &Progress::default()).unwrap(), Settings::default())
}

fn ids(view: &View) -> Vec<&str> {
    let mut ids: Vec<&str> = view.rows().iter().map(|&row| view.collection().id(row)).collect();
    ids.sort();
    ids
}

fn query(text: &str) -> Step {
    Step::Query { query: text.into(), anywhere: false, via: Via::Index }
}

#[test]
fn every_step_is_given_again_by_the_command_line_and_by_a_trail_file() {
    let (home, progress) = (Home::new(), Progress::default());
    let mut view = open(&[DEMO.into()]);
    let mut settings =
        Settings { banned: vec!["it's".into(), "honey".into()], ..Settings::default() };
    (settings.params.k, settings.params.seed) = (ClusterCount::Exactly(3), 5);
    let first = view.collection().id(view.rows()[0]).to_owned();
    let like = Like {
        ids: vec![first],
        panes: vec![1],
        text: Some("$(rain); 'wet'".into()),
        ..Like::default()
    };
    for step in [
        Step::Drop { panes: vec![2] },
        query("-\"no such\" -zeppelin"),
        Step::Adjust { settings },
        Step::Gather { panes: vec![1, 3] },
        Step::Similar { like, anywhere: true, via: Via::Index },
        Step::Threads,
        Step::Nodes { direction: Direction::BottomUp, nodes: vec![2] },
    ] {
        view = view.apply(step, &progress).unwrap();
        let labels: Vec<_> = view
            .scatter(&progress)
            .unwrap()
            .panes
            .iter()
            .map(|pane| (pane.label.clone(), pane.size as u64))
            .collect();
        home.write("trail.json", serde_json::to_string(&view.trail()).unwrap());
        for line in [view.command_line(), format!("buckshot scatter {DEMO} --trail trail.json")] {
            let output =
                home.program("sh").args(["-c", &format!("{line} --json")]).output().unwrap();
            let scatter = serde_json::from_slice(&output.stdout)
                .unwrap_or_else(|_| panic!("{line}: {output:?}"));
            let printed = list(&scatter, "clusters")
                .iter()
                .map(|c| (c["label"].as_str().unwrap().to_owned(), c["size"].as_u64().unwrap()));
            assert_eq!(printed.collect::<Vec<_>>(), labels, "{line}");
        }
    }
}

#[test]
fn a_saved_trail_keeps_its_members_after_an_update() {
    let (home, progress) = (Home::new(), Progress::default());
    let path = [home.write("a.mbox", archive(0..100))];
    let view = open(&path).apply(Step::Gather { panes: vec![2] }, &progress).unwrap();
    home.write("a.mbox", archive(0..300));
    let again = View::replay(open(&path).collection(), &view.trail(), &progress).unwrap();
    assert_eq!((ids(&again), again.crumbs()), (ids(&view), view.crumbs()));
}

#[test]
fn a_previews_place_carries_over_to_the_whole() {
    let (home, progress) = (Home::new(), Progress::default());
    let mut settings = Settings::default();
    settings.params.k = ClusterCount::Exactly(4);
    let sample =
        View::root(open(&[home.write("part.mbox", archive(0..80))]).collection(), settings);
    let gathered = sample.apply(Step::Gather { panes: vec![3] }, &progress).unwrap();
    let carried = gathered
        .carry_over(open(&[home.write("all.mbox", archive(0..800))]).collection(), &progress)
        .unwrap();
    assert_eq!((carried.len(), &carried.crumbs()[1]), (200, &gathered.crumbs()[1]));
    assert!(ids(&gathered).iter().all(|id| ids(&carried).contains(id)));
}

#[test]
fn a_facets_counts_are_what_its_queries_find() {
    let (view, progress) = (open(&[DEMO.into()]), Progress::default());
    for facet in
        [Facet::Source, Facet::Author, Facet::Year, Facet::Month, Facet::Field("x-topic".into())]
    {
        let values = view.facet(&facet, &progress).unwrap();
        assert_eq!(values.iter().map(|value| value.count).sum::<usize>(), view.len());
        for value in values {
            assert_eq!(
                view.apply(query(&value.query), &progress).unwrap().len(),
                value.count,
                "{}",
                value.query
            );
        }
    }
}

#[test]
fn lists_keep_threads_together_and_one_thread_does_not_fill_the_hits() {
    let (view, progress) = (open(&[DEMO.into()]), Progress::default());
    let summary = |row| view.collection().summary(row);
    let listing = view.list(&[], Order::Date, &progress).unwrap();
    assert_eq!(listing.rows.len(), view.len());
    assert!(
        listing
            .threads
            .iter()
            .all(|thread| listing.rows[thread.clone()].is_sorted_by_key(|&row| summary(row).date))
    );
    assert!(
        listing
            .threads
            .iter()
            .rev()
            .is_sorted_by_key(|thread| summary(listing.rows[thread.end - 1]).date)
    );

    let longest = listing.threads.iter().max_by_key(|thread| thread.len()).unwrap();
    let like = Like { ids: vec![summary(listing.rows[longest.start]).id], ..Like::default() };
    let hits =
        view.apply(Step::Similar { like, anywhere: false, via: Via::Index }, &progress).unwrap();
    assert!(
        longest.len() > 4
            && hits
                .list(&[], Order::Score, &progress)
                .unwrap()
                .threads
                .iter()
                .all(|thread| thread.len() <= 3)
    );
}

#[test]
fn cancelled_work_says_so() {
    let (view, progress) = (open(&[DEMO.into()]), Progress::default());
    progress.cancel();
    assert!(view.scatter(&progress).unwrap_err().is::<buckshot::progress::Cancelled>());
}
