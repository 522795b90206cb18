//! TEMPORARY: delete this file once `cluster` has these functions, and call those instead.
#![allow(dead_code)]
use crate::cluster::*;
use crate::progress::Progress;
pub struct Explanation {
    pub similarity: f32,
    pub terms: Vec<(crate::vector::TermId, f32)>,
    pub runner_up: Option<(u32, f32)>,
}
pub fn explain(_: &Input, _: &Partition, _: usize) -> Option<Explanation> {
    None
}
pub fn extend(_: &Input, _: &[(u32, u32)], _: &Progress) -> anyhow::Result<Partition> {
    anyhow::bail!("not built yet")
}
pub fn tree(_: &Input, _: &Params, _: Direction, _: &Progress) -> anyhow::Result<Tree> {
    anyhow::bail!("not built yet")
}
