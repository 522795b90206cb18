//! The report on one clustering method, or on all of them.

use std::io::{self, Write};

use anyhow::Context;
use clap::ValueEnum;
use serde_json::{Map, Value, json};

use super::write_table;
use crate::browse::{
    Agreement, Algorithm, Classes, ClusterCount, Evaluation, Measures, Params, View, counted,
    grouped, inert_line,
};
use crate::cli::clusters::heading;
use crate::cli::plan::Plan;
use crate::progress::Progress;

/// The columns of the cluster-by-class table have letters if their names are longer in all.
const NAMES_WIDTH: usize = 60;
/// With more classes than letters, each cluster lists this many of its own instead.
const CLASSES_LISTED: usize = 4;
const LETTERS: usize = 26;

pub struct Report {
    /// The documents that were clustered.
    view: View,
    classes: Option<Classes>,
    evaluations: Vec<Evaluation>,
    compares: bool,
    /// The methods that could not take part in a comparison, and why.
    left_out: Vec<String>,
}

impl Report {
    pub fn new(
        view: &View,
        label: Option<&str>,
        plan: &Plan,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let classes = label.map(|field| view.classes(field, progress)).transpose()?;
        let (mut params, compares) = (view.settings().params, plan.names_all_algorithms());
        if let Some(Classes { names, .. }) = classes.as_ref().filter(|_| !plan.names_k()) {
            params.k = ClusterCount::Exactly(names.len());
            let too_many = || format!("there are {} classes, so give -k", grouped(names.len()));
            params.validate().with_context(too_many)?;
        }
        let algorithms = if compares { Algorithm::value_variants() } else { &[params.algorithm] };
        let (mut evaluations, mut left_out) = (Vec::new(), Vec::new());
        for &algorithm in algorithms {
            let params = Params { algorithm, ..params };
            let lacks_numbers =
                algorithm == Algorithm::Gaussian && view.settings().features.is_empty();
            match (params.validate(), &classes) {
                (Err(error), _) if compares => {
                    left_out.push(format!("{algorithm}: left out; {error}"))
                }
                _ if compares && lacks_numbers => {
                    left_out.push(format!("{algorithm}: left out; it needs --features"));
                }
                (_, Some(classes)) => evaluations.push(classes.evaluate(params, progress)?),
                (_, None) => evaluations.push(view.evaluate(params, progress)?),
            }
        }
        let view = classes.as_ref().map_or(view, |classes| &classes.view).clone();
        Ok(Self { view, classes, evaluations, compares, left_out })
    }

    pub fn json(&self) -> Value {
        let mut report = Map::from_iter([("documents".to_owned(), self.view.len().into())]);
        if let Some(classes) = &self.classes {
            report.insert("unlabelled".into(), classes.unlabelled.into());
            report.insert("ambiguous".into(), classes.ambiguous.into());
            report.insert("classes".into(), json!(classes.names));
        }
        let methods = self.evaluations.iter().map(|evaluation| self.method_json(evaluation));
        if self.compares {
            report.insert("methods".into(), methods.collect());
            report.insert("left_out".into(), json!(self.left_out));
        } else {
            report.extend(methods.flatten());
        }
        report.into()
    }

    fn method_json(&self, evaluation: &Evaluation) -> Map<String, Value> {
        let mut fields = vec![
            ("algorithm", json!(evaluation.params.algorithm)),
            ("clusters", json!(evaluation.clusters)),
            ("unclustered", json!(evaluation.unclustered)),
            ("seconds", json!(evaluation.time.as_secs_f64())),
            ("note", json!(evaluation.note)),
        ];
        fields.extend(measures(evaluation).into_iter().map(|(key, _, value)| (key, json!(value))));
        fields.push(("labels", json!(evaluation.panes)));
        fields.push(match &evaluation.measures {
            Measures::External(agreement) => ("table", self.counts(agreement).collect()),
            Measures::Internal(internal) => ("sample", json!(internal.sample)),
        });
        fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}", heading(&self.view))?;
        match &self.classes {
            Some(Classes { names, .. }) if names.len() == 1 => writeln!(out, " in 1 class")?,
            Some(Classes { names, .. }) => writeln!(out, " in {} classes", grouped(names.len()))?,
            None => writeln!(out)?,
        }
        let methods = self.evaluations.iter().map(|evaluation| {
            let values = measures(evaluation).into_iter().map(|(.., value)| format!("{value:.3}"));
            let start = [evaluation.params.algorithm.to_string(), grouped(evaluation.clusters)];
            let seconds = format!("{:.3}", evaluation.time.as_secs_f64());
            start.into_iter().chain(values).chain([seconds]).collect()
        });
        let names = self.evaluations.iter().take(1).flat_map(measures).map(|(_, name, _)| name);
        let header = ["algorithm", "clusters"].into_iter().chain(names).chain(["seconds"]);
        let rows = [header.map(str::to_owned).collect()].into_iter().chain(methods);
        write_table(&rows.collect::<Vec<_>>(), out)?;
        if let [Evaluation { measures: Measures::External(agreement), panes, .. }] =
            &self.evaluations[..]
        {
            self.write_classes(agreement, panes, out)?;
        }
        writeln!(out)?;
        self.remarks().iter().try_for_each(|remark| writeln!(out, "{}", inert_line(remark)))
    }

    fn remarks(&self) -> Vec<String> {
        let documents =
            |count, what| (count > 0).then(|| format!("{} {what}", counted(count, "document")));
        let mut remarks = Vec::new();
        if let Some(classes) = &self.classes {
            remarks.push(
                "F is averaged over clusters. Entropy is in bits, and lower is better.".into(),
            );
            remarks.extend(documents(classes.unlabelled, "without a label: left out"));
            remarks.extend(documents(classes.ambiguous, "with several labels: the first counts"));
        } else {
            remarks.push("Higher is better. To compare with known classes, give --label.".into());
        }
        for Evaluation { params: Params { algorithm, .. }, unclustered, note, measures, .. } in
            &self.evaluations
        {
            let (fate, sample) = match measures {
                Measures::External(_) => {
                    ("without usable words: counted as one more cluster", None)
                }
                Measures::Internal(internal) => ("without usable words: left out", internal.sample),
            };
            let sample = sample.map(|size| format!("measured on a sample of {}", grouped(size)));
            let own = [note.clone(), documents(*unclustered, fate), sample].into_iter().flatten();
            remarks.extend(own.map(|remark| format!("{algorithm}: {remark}")));
        }
        [remarks, self.left_out.clone()].concat()
    }

    fn class_names(&self) -> &[String] {
        self.classes.as_ref().map_or(&[], |classes| &classes.names)
    }

    /// By pane, and then by class.
    fn counts(&self, agreement: &Agreement) -> impl Iterator<Item = Vec<usize>> {
        agreement.table.iter().map(|row| {
            let mut counts = vec![0; self.class_names().len()];
            row.iter().for_each(|&(class, count)| counts[class as usize] = count);
            counts
        })
    }

    fn write_classes(
        &self,
        agreement: &Agreement,
        panes: &[String],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let names = self.class_names();
        let titles = panes.iter().zip(1..).map(|(label, pane)| format!("[{pane}] {label}"));
        if names.len() > LETTERS {
            writeln!(out)?;
            return titles.zip(&agreement.table).try_for_each(|(title, row)| {
                writeln!(out, "{}", inert_line(&format!("{title}: {}", commonest(row, names))))
            });
        }
        let lettered = names.iter().map(|name| name.len() + 2).sum::<usize>() > NAMES_WIDTH;
        let letters = || ('A'..='Z').take(names.len());
        let columns = if lettered { letters().map(String::from).collect() } else { names.to_vec() };
        let mut rows = vec![[vec![String::new()], columns].concat()];
        for (title, counts) in titles.zip(self.counts(agreement)) {
            let cells = counts.into_iter().map(|n| if n == 0 { ".".into() } else { n.to_string() });
            rows.push([title].into_iter().chain(cells).collect());
        }
        write_table(&rows, out)?;
        if lettered {
            let key = letters().zip(names).map(|(letter, name)| vec![format!("{letter} {name}")]);
            write_table(&key.collect::<Vec<_>>(), out)?;
        }
        Ok(())
    }
}

/// A cluster's commonest classes, with their counts.
fn commonest(row: &[(u32, usize)], names: &[String]) -> String {
    let mut row = row.to_vec();
    row.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let others: usize = row.iter().skip(CLASSES_LISTED).map(|&(_, count)| count).sum();
    let listed =
        row.iter().take(CLASSES_LISTED).map(|&(class, n)| (names[class as usize].as_str(), n));
    let parts = listed.chain((others > 0).then_some(("others", others)));
    parts.map(|(name, count)| format!("{name} {}", grouped(count))).collect::<Vec<_>>().join(" · ")
}

/// Each measure's JSON key, name and value.
fn measures(evaluation: &Evaluation) -> Vec<(&'static str, &'static str, f64)> {
    match &evaluation.measures {
        Measures::External(agreement) => vec![
            ("f_micro", "micro F", agreement.f_micro),
            ("f_macro", "macro F", agreement.f_macro),
            ("entropy", "entropy", agreement.entropy),
            ("purity", "purity", agreement.purity),
            ("nmi", "NMI", agreement.nmi),
            ("ari", "ARI", agreement.ari),
        ],
        Measures::Internal(internal) => vec![
            ("cohesion", "cohesion", internal.cohesion),
            ("separation", "separation", internal.separation),
            ("silhouette", "silhouette", internal.silhouette),
        ],
    }
}
