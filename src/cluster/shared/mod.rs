//! The parts that more than one method is built from.

pub mod assignment;
pub mod centroids;
pub mod exchange;
pub mod features;
pub mod labels;
pub mod linkage;
pub mod pairs;
pub mod sample;
pub mod seeding;
pub mod space;
pub mod sums;
pub mod weighted;
