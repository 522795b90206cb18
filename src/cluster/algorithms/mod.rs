//! The clustering methods, one module each.

pub mod agglomerative;
pub mod bisecting;
pub mod buckshot;
pub mod classic;
pub mod em;
pub mod kmeans;
pub mod threshold;
