//! The facade over a collection: steps in, plain views out. The browser and the commands both drive
//! it. It knows nothing of terminals, flags, the user's folders or output formats.

mod annotated;
mod annotations;
mod aside;
mod collection;
mod compare;
mod correspondents;
mod facets;
mod features;
mod list;
mod membership;
mod numbers;
mod pane_work;
mod parts;
mod people;
mod preview;
mod query;
mod record;
mod repeats;
mod scatter;
mod set;
mod settings;
mod similar;
mod sketch;
mod step;
mod subjects;
mod thread_summary;
mod threads;
mod timeline;
mod topics;
mod trail;
mod tree;
mod view;
mod wording;

pub use annotations::{ASIDE, Annotations, BASKET, Edit, READ, Tag};
pub(crate) use annotations::{checked_tag_name, difference, sorted, typed_note};
pub use aside::Regular;
pub(crate) use collection::Provenance;
pub use collection::{Collection, DocumentSummary, IndexingReport, Request};
pub use compare::{Comparison, EmptySide, Selector, SharedTopic, Side};
pub use correspondents::{Correspondent, Pair};
pub use facets::{Facet, FacetFilter, FacetValue, FilterKey};
pub use list::{DocumentList, Order};
pub use membership::{Explanation, Membership};
pub use pane_work::PaneWork;
pub use parts::PanePart;
pub use people::{NO_AUTHORS, People, Person};
pub use record::Record;
pub(crate) use record::TermWeights;
pub use scatter::Scatter;
pub use settings::Settings;
pub use similar::{Like, SimilarDocuments};
pub use sketch::Sketch;
pub use step::{SearchOptions, Step};
pub use subjects::Subjects;
pub use thread_summary::ThreadSummary;
pub use timeline::{NO_BURSTS, NO_DATES, Timeline};
pub(crate) use trail::SavedPlace;
pub use trail::{TakenStep, Trail};
pub use tree::{Outline, OutlineNode};
pub use view::{CommandPrinter, View};
pub(crate) use wording::split_label;

pub use crate::cluster::{Algorithm, ClusterCount, Direction, Init, Linkage, Params, Similarity};
pub use crate::digest::{
    Bars, Burst, Digest, Example, Histogram, Period, SECONDS_PER_DAY, Term, TimeUnit, Topic,
    Weighting,
};
pub use crate::document::{Document, Kind, Locator, Place, Row, Skipped};
pub use crate::ingest::{Attachment, DateOrder, Options as ReadOptions};
pub use crate::search::{Highlighter, Hit, QueryError, Via};
