//! The two ways to search.

use serde::{Deserialize, Serialize};

use crate::choice::choice;

choice! {
    /// How the candidates of a search are found.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Via {
        /// Among all documents, by their words
        #[default]
        Index = "index",
        /// Among the documents of the nearest fine clusters only
        Clusters = "clusters",
    }
}
