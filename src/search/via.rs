//! The two ways to search.

use serde::{Deserialize, Serialize};

use crate::choice::choice;

choice! {
    /// How the candidates of a search are found.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Via {
        /// Search all documents by their words
        #[default]
        Index = "index",
        /// Search only the documents of the nearest clusters
        Clusters = "clusters",
    }
}
