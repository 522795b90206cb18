//! The test that any trail survives being printed as flags and parsed again.

use clap::Parser;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::flag::NotPrintable;
use super::plan::{Plan, print_plan};
use super::steps::any_step;
use crate::browse::{ClusterCount, Params, Settings, Step};
use crate::choice::Choice;

#[derive(Parser)]
struct Program {
    #[command(flatten)]
    plan: Plan,
}

pub fn any_choice<T: Choice + std::fmt::Debug>() -> impl Strategy<Value = T> {
    prop::sample::select(T::ALL)
}

/// Text that is full of what means something in a flag.
pub fn any_text() -> impl Strategy<Value = String> {
    prop_oneof!["[-=:, '\"\n$aé1]{0,6}", "--(then|or|help)?", "(id|text|panes):1"]
}

pub fn any_settings() -> impl Strategy<Value = Settings> {
    let k = prop_oneof![Just(ClusterCount::Auto), (1..=1000usize).prop_map(ClusterCount::Exactly)];
    let seed = prop_oneof![Just(0), any::<u64>()];
    let threshold = prop::option::of(0.0..1.0f32);
    let params = (any_choice(), k, seed, any_choice(), any_choice(), threshold, any_choice())
        .prop_map(|(algorithm, k, seed, similarity, linkage, threshold, init)| Params {
            algorithm,
            k,
            seed,
            similarity,
            linkage,
            threshold,
            init,
        });
    let banned = prop::collection::btree_set("[-ab]", 0..3).prop_map(Vec::from_iter);
    let features = prop::collection::vec("[-ab]( c)?", 0..3);
    (params, any_choice(), banned, features, any::<bool>()).prop_map(
        |(params, weighting, banned, features, features_only)| Settings {
            params,
            weighting,
            banned,
            features,
            features_only,
        },
    )
}

/// The order of the banned words means nothing, and flags don't keep it.
fn with_sorted_bans(mut step: Step) -> Step {
    if let Step::Adjust { settings } = &mut step {
        settings.banned.sort();
    }
    step
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_trail_survives_printing_and_parsing(
        initial in any_settings(),
        steps in prop::collection::vec(any_step(), 0..10),
        other in any_settings(),
    ) {
        let words = print_plan(&initial, &Vec::from_iter(&steps)).unwrap();
        let arguments = ["buckshot".to_owned()].into_iter().chain(words.0);
        let plan = Program::try_parse_from(arguments).unwrap().plan;

        // The reader of the command may have any configuration.
        let mut configured = Settings { weighting: other.weighting, ..Settings::default() };
        configured.params.k = other.params.k;
        configured.params.algorithm = other.params.algorithm;
        prop_assert_eq!(&plan.initial_settings(configured), &initial);
        let parsed = plan.given_steps(initial).into_iter().map(with_sorted_bans);
        prop_assert_eq!(parsed.collect::<Vec<_>>(), steps);
    }
}

#[test]
fn what_no_flags_say_is_not_printed_as_something_else() {
    let settings = Settings { features: vec!["price, net".into()], ..Settings::default() };
    for step in [Step::Ids { ids: vec![] }, Step::Drop { panes: vec![] }, Step::Adjust { settings }]
    {
        assert_eq!(print_plan(&Settings::default(), &[&step]).unwrap_err(), NotPrintable);
    }
}
