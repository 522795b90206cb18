//! The report on one clustering method, or on all of them.

use std::io::{self, Write};

use anyhow::Context;
use serde_json::{Map, Value, json};

use super::classes::{counts_by_pane, write_classes};
use super::table::write_table;
use crate::browse::{Algorithm, ClusterCount, Params, View};
use crate::choice::Choice;
use crate::cli::clusters::heading;
use crate::cli::scope::Plan;
use crate::eval::{Classes, Evaluation, Measures, evaluate_against_classes, evaluate_clusters};
use crate::progress::Progress;
use crate::text::{counted, grouped, inert_line};

pub struct ClusteringReport {
    /// The documents that were clustered.
    view: View,
    classes: Option<Classes>,
    evaluations: Vec<Evaluation>,
    is_comparison: bool,
    /// The methods that could not take part in a comparison, and why.
    left_out: Vec<String>,
}

impl ClusteringReport {
    pub fn new(
        view: &View,
        label: Option<&str>,
        plan: &Plan,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let mut report = Self {
            view: view.clone(),
            classes: None,
            evaluations: Vec::new(),
            is_comparison: plan.names_all_algorithms(),
            left_out: Vec::new(),
        };
        let mut params = view.settings().params;
        if let Some(field) = label {
            let classes = Classes::of(view, field, progress)?;
            if !plan.names_k() {
                let count = classes.names.len();
                params.k = ClusterCount::Exactly(count);
                let too_many = || format!("there are {} classes, so give -k", grouped(count));
                params.validate().with_context(too_many)?;
            }
            report.view = classes.view.clone();
            report.classes = Some(classes);
        }
        if report.is_comparison {
            report.evaluate_all(params, progress)?;
        } else {
            report.evaluate(params, progress)?;
        }
        Ok(report)
    }

    fn evaluate_all(&mut self, params: Params, progress: &Progress) -> anyhow::Result<()> {
        for &algorithm in Algorithm::ALL {
            let params = Params { algorithm, ..params };
            if let Err(error) = params.validate() {
                self.left_out.push(format!("{algorithm}: left out; {error}"));
            } else if algorithm == Algorithm::Gaussian && self.view.settings().features.is_empty() {
                self.left_out.push(format!("{algorithm}: left out; it needs --features"));
            } else {
                self.evaluate(params, progress)?;
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, params: Params, progress: &Progress) -> anyhow::Result<()> {
        self.evaluations.push(match &self.classes {
            Some(classes) => evaluate_against_classes(classes, params, progress)?,
            None => evaluate_clusters(&self.view, params, progress)?,
        });
        Ok(())
    }

    fn class_names(&self) -> &[String] {
        self.classes.as_ref().map_or(&[], |classes| &classes.names)
    }

    pub fn json(&self) -> Value {
        let mut report = Map::new();
        report.insert("documents".into(), json!(self.view.len()));
        if let Some(classes) = &self.classes {
            report.insert("unlabelled".into(), json!(classes.unlabelled));
            report.insert("ambiguous".into(), json!(classes.ambiguous));
            report.insert("classes".into(), json!(classes.names));
        }
        let methods = self.evaluations.iter().map(|evaluation| self.method_json(evaluation));
        if self.is_comparison {
            report.insert("methods".into(), methods.collect());
            report.insert("left_out".into(), json!(self.left_out));
        } else {
            report.extend(methods.flatten());
        }
        report.into()
    }

    fn method_json(&self, evaluation: &Evaluation) -> Map<String, Value> {
        let mut method = Map::new();
        method.insert("algorithm".into(), json!(evaluation.params.algorithm));
        method.insert("clusters".into(), json!(evaluation.clusters));
        method.insert("unclustered".into(), json!(evaluation.unclustered));
        method.insert("seconds".into(), json!(evaluation.time.as_secs_f64()));
        method.insert("note".into(), json!(evaluation.note));
        for figure in figures(evaluation) {
            method.insert(figure.json_key.into(), json!(figure.value));
        }
        method.insert("labels".into(), json!(evaluation.panes));
        match &evaluation.measures {
            Measures::External(agreement) => {
                let table = counts_by_pane(agreement, self.class_names().len());
                method.insert("table".into(), json!(table));
            }
            Measures::Internal(internal) => {
                method.insert("sample".into(), json!(internal.sample));
            }
        }
        method
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}", heading(&self.view))?;
        match self.class_names().len() {
            0 => writeln!(out)?,
            1 => writeln!(out, " in 1 class")?,
            count => writeln!(out, " in {} classes", grouped(count))?,
        }
        write_table(&self.table_of_methods(), out)?;
        if let [only] = self.evaluations.as_slice()
            && let Measures::External(agreement) = &only.measures
        {
            write_classes(agreement, &only.panes, self.class_names(), out)?;
        }
        writeln!(out)?;
        for remark in self.remarks() {
            writeln!(out, "{}", inert_line(&remark))?;
        }
        Ok(())
    }

    fn table_of_methods(&self) -> Vec<Vec<String>> {
        let mut header = vec!["algorithm", "clusters"];
        if let Some(first) = self.evaluations.first() {
            header.extend(figures(first).iter().map(|figure| figure.name));
        }
        header.push("seconds");
        let mut rows = vec![header.into_iter().map(str::to_owned).collect()];
        for evaluation in &self.evaluations {
            let mut row =
                vec![evaluation.params.algorithm.to_string(), grouped(evaluation.clusters)];
            row.extend(figures(evaluation).iter().map(|figure| format!("{:.3}", figure.value)));
            row.push(format!("{:.3}", evaluation.time.as_secs_f64()));
            rows.push(row);
        }
        rows
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(classes) = &self.classes {
            remarks.push(
                "F is averaged over clusters. Entropy is in bits, and lower is better.".into(),
            );
            remarks.extend(if_any(classes.unlabelled, "without a label: left out"));
            remarks.extend(if_any(classes.ambiguous, "with several labels: the first counts"));
        } else {
            remarks.push("Higher is better. To compare with known classes, give --label.".into());
        }
        for evaluation in &self.evaluations {
            for remark in method_remarks(evaluation) {
                remarks.push(format!("{}: {remark}", evaluation.params.algorithm));
            }
        }
        remarks.extend_from_slice(&self.left_out);
        remarks
    }
}

fn method_remarks(evaluation: &Evaluation) -> Vec<String> {
    let mut remarks = Vec::from_iter(evaluation.note.clone());
    let unclustered = evaluation.unclustered;
    match &evaluation.measures {
        Measures::External(_) => {
            remarks
                .extend(if_any(unclustered, "without usable words: counted as one more cluster"));
        }
        Measures::Internal(internal) => {
            remarks.extend(if_any(unclustered, "without usable words: left out"));
            if let Some(size) = internal.sample {
                remarks.push(format!("measured on a sample of {}", grouped(size)));
            }
        }
    }
    remarks
}

/// A remark on some documents, if there are any.
fn if_any(documents: usize, remark: &str) -> Option<String> {
    if documents == 0 {
        return None;
    }
    Some(format!("{} {remark}", counted(documents, "document")))
}

/// The value of one measure.
struct Figure {
    json_key: &'static str,
    name: &'static str,
    value: f64,
}

fn figures(evaluation: &Evaluation) -> Vec<Figure> {
    let figure = |json_key, name, value| Figure { json_key, name, value };
    match &evaluation.measures {
        Measures::External(agreement) => vec![
            figure("f_micro", "micro F", agreement.f_micro),
            figure("f_macro", "macro F", agreement.f_macro),
            figure("entropy", "entropy", agreement.entropy),
            figure("purity", "purity", agreement.purity),
            figure("nmi", "NMI", agreement.nmi),
            figure("ari", "ARI", agreement.ari),
        ],
        Measures::Internal(internal) => vec![
            figure("cohesion", "cohesion", internal.cohesion),
            figure("separation", "separation", internal.separation),
            figure("silhouette", "silhouette", internal.silhouette),
        ],
    }
}
