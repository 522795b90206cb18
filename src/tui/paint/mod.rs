//! Drawing that knows nothing of documents: the canvas, styles, text and small charts.

pub mod annotations;
mod canvas;
pub mod chart;
pub mod emoji;
pub mod style;
pub mod text;

pub use canvas::{
    Canvas, ClickTarget, ClickTargets, inset, padded, split_bottom, split_right, split_top,
};
