//! The trail over a collection: steps in, plain views out. The browser and the commands both drive
//! it. It knows nothing of terminals, background jobs or JSON output.

mod collection;
mod evaluate;
mod export;
mod facets;
mod flags;
mod folders;
mod like;
mod list;
mod numbers;
mod open;
mod panes;
mod preview;
mod relevance;
pub(crate) mod saved;
mod step;
mod trail;
mod tree;
mod view;

pub use collection::{Collection, Report, Summary};
pub(crate) use evaluate::{Classes, Evaluation, Measures};
pub use export::{ExportRequest, Exported};
pub use facets::{Facet, FacetValue};
pub(crate) use folders::{Cached, remove_temporary, state_folder};
pub use like::Alike;
pub use list::{Listing, Order};
pub use open::Request;
pub use panes::{Membership, Scatter, Why};
pub(crate) use relevance::{Ranking, Retrieval};
pub use step::{Like, Settings, Step};
pub use trail::{TakenStep, Trail};
pub use tree::{Outline, OutlineNode};
pub use view::View;

pub use crate::cluster::{Algorithm, ClusterCount, Direction, Init, Linkage, Params, Similarity};
pub use crate::digest::{Digest, Example, Term, Weighting};
pub use crate::document::{Document, Extent, Kind, Place, Row, Skipped};
pub(crate) use crate::eval::Agreement;
pub(crate) use crate::eval::retrieval::{Histogram, Hypothesis};
pub use crate::export::{AlreadyExists, Destination, Format, Record};
pub use crate::ingest::{Attachment, Options as ReadOptions};
pub use crate::search::{Hit, QueryError, Via};
pub(crate) use crate::text::{counted, format_date, format_time, grouped, inert, inert_line};
