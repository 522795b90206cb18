//! The parts that more than one method is built from.

pub mod assignment;
pub mod centroid;
pub mod exchange;
pub mod linkage;
pub mod nearest;
pub mod pairs;
pub mod sample;
pub mod space;
pub mod weighted;
