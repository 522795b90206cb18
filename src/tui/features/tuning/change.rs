//! The changes that the user can make to how a set is scattered.

use crate::browse::{Algorithm, ClusterCount, Init, Linkage, Settings, Similarity, Weighting};

pub enum SettingChange {
    Count(ClusterCount),
    /// `None` chooses it automatically.
    Threshold(Option<f32>),
    Seed(u64),
    Algorithm(Algorithm),
    Linkage(Linkage),
    Init(Init),
    Similarity(Similarity),
    /// Switches to `gaussian` over these numeric fields, with or without the terms.
    Features {
        fields: Vec<String>,
        without_terms: bool,
    },
    Weighting(Weighting),
    /// Bans each of these words, or allows it again if it is banned.
    ToggleBanned(Vec<String>),
}

impl SettingChange {
    /// Changes the settings. Returns a message, unless the new panes show the change by themselves.
    pub fn apply(self, settings: &mut Settings) -> Option<String> {
        let params = &mut settings.params;
        match self {
            Self::Count(k) => {
                params.k = k;
                None
            }
            Self::Threshold(threshold) => {
                params.threshold = threshold;
                None
            }
            Self::Seed(seed) => {
                params.seed = seed;
                Some(format!("Scattered with seed {seed}."))
            }
            Self::Algorithm(algorithm) => {
                params.algorithm = algorithm;
                Some(format!("Scattered by {algorithm}."))
            }
            Self::Linkage(linkage) => {
                params.linkage = linkage;
                Some(format!("Scattered with {linkage} linkage."))
            }
            Self::Init(init) => {
                params.init = init;
                Some(format!("Scattered with {init} start."))
            }
            Self::Similarity(similarity) => {
                params.similarity = similarity;
                Some(format!("Scattered with {similarity} similarity."))
            }
            Self::Features { fields, without_terms } => {
                settings.features = fields;
                settings.features_only = without_terms;
                Self::Algorithm(Algorithm::Gaussian).apply(settings)
            }
            Self::Weighting(weighting) => {
                settings.weighting = weighting;
                let meaning = match weighting {
                    Weighting::Frequency => "the commonest in each pane",
                    Weighting::Information => "what sets each pane apart",
                };
                Some(format!("Terms by {weighting}: {meaning}."))
            }
            Self::ToggleBanned(words) => Some(toggle_banned(&mut settings.banned, words)),
        }
    }
}

fn toggle_banned(banned: &mut Vec<String>, words: Vec<String>) -> String {
    for word in words {
        if let Some(index) = banned.iter().position(|old| old.to_lowercase() == word.to_lowercase())
        {
            banned.remove(index);
        } else {
            banned.push(word);
        }
    }
    if banned.is_empty() {
        return "Banned: nothing.".into();
    }
    format!("Banned: {}.", banned.join(", "))
}
