//! Choosing which fields are the title, text, author, date and id: by flags, then by names, then by
//! content.

use super::columns::Column;
use super::roles::{self, Fit, Role};
use crate::ingest::text::date;
use crate::ingest::{DateOrder, Options};

/// The roles of which a document has one each, with what the user calls them.
const SINGLE: [(Role, &str); 6] = [
    (Role::Title, "title"),
    (Role::Author, "author"),
    (Role::Date, "date"),
    (Role::Id, "id"),
    (Role::Thread, "thread"),
    (Role::Source, "source"),
];

/// The keys of our own export, which is read back as it was written.
const EXPORTED: [&str; 8] = ["id", "title", "author", "date", "thread", "source", "path", "text"];

/// The roles given to the fields of one file.
pub struct Choice<'a> {
    columns: &'a [Column<'a>],
    /// Within a role, the best field comes first.
    pub chosen: Vec<(Role, &'a str)>,
    /// The roles that flags have settled.
    pub flagged: Vec<Role>,
    pub date_order: Option<DateOrder>,
    pub is_export: bool,
    /// What was chosen, for the user.
    pub notes: Vec<String>,
}

impl<'a> Choice<'a> {
    pub fn new(columns: &'a [Column<'a>], options: &'a Options) -> Self {
        let is_export = EXPORTED.iter().all(|key| columns.iter().any(|column| column.name == *key));
        let (chosen, flagged, notes) = Default::default();
        let mut choice = Self { columns, chosen, flagged, date_order: None, is_export, notes };
        choice.by_flags(options);
        if is_export {
            for (role, name) in SINGLE.into_iter().chain([(Role::Text, "text")]) {
                if !choice.flagged.contains(&role)
                    && choice.free().any(|column| column.name == name)
                {
                    choice.chosen.push((role, name));
                }
            }
        } else {
            choice.by_names();
            choice.by_content();
            choice.promote_summary();
        }
        choice.notes.push(choice.describe());
        choice.date_order = options.date_order.or_else(|| choice.prove_date_order());
        choice
    }

    fn free(&self) -> impl Iterator<Item = &'a Column<'a>> {
        self.columns
            .iter()
            .filter(|column| self.chosen.iter().all(|chosen| chosen.1 != column.name))
    }

    fn has(&self, role: Role) -> bool {
        let has_values = |name| {
            self.columns.iter().any(|column| column.name == name && !column.values.is_empty())
        };
        self.flagged.contains(&role)
            || self.chosen.iter().any(|chosen| chosen.0 == role && has_values(chosen.1))
    }

    fn by_flags(&mut self, options: &'a Options) {
        let single = [
            (Role::Title, &options.title_field),
            (Role::Author, &options.author_field),
            (Role::Date, &options.date_field),
            (Role::Id, &options.id_field),
        ];
        let single = single.into_iter().filter_map(|(role, name)| Some((role, name.as_ref()?)));
        for (role, name) in single.chain(options.text_field.iter().map(|name| (Role::Text, name))) {
            let exact = self.columns.iter().find(|column| column.name == name);
            if let Some(column) = exact
                .or_else(|| self.columns.iter().find(|column| roles::same_name(column.name, name)))
            {
                self.chosen.push((role, column.name));
                self.flagged.push(role);
            } else {
                // It may yet turn up, in a record beyond the sample.
                self.chosen.push((role, name));
                let known: Vec<&str> =
                    self.columns.iter().take(30).map(|column| column.name).collect();
                self.notes.push(format!("no field {name:?} among {}", known.join(", ")));
            }
        }
    }

    /// Gives a role to the fields whose names fit it and whose values bear that out.
    fn by_name(&mut self, role: Role, suits: impl Fn(&Column, Fit) -> bool) {
        if self.flagged.contains(&role) {
            return;
        }
        let fitting = |column: &'a Column<'a>| Some((roles::fit(column.name, role)?, column));
        let mut found: Vec<_> = self
            .free()
            .filter_map(fitting)
            .filter(|&(fit, column)| matches!(fit, Fit::Sure(_)) || suits(column, fit))
            .collect();
        found.sort_by_key(|found| found.0);
        self.chosen.extend(found.into_iter().map(|(_, column)| (role, column.name)));
    }

    fn by_names(&mut self) {
        self.by_name(Role::Id, |column, _| column.is_varied());
        self.by_name(Role::Thread, |_, _| false);
        self.by_name(Role::Date, |column, _| column.dates() >= 0.5);
        self.by_name(Role::Author, |column, _| column.words > 0.0 && column.words < 20.0);
        // Beside a real title, a "subject" is a classification and a "question" is text.
        self.by_name(Role::Title, |_, _| false);
        if !self.has(Role::Title) {
            self.by_name(Role::Title, |column, _| column.is_wordy() && column.words < 40.0);
        }
        self.by_name(Role::Text, |_, _| false);
        // Beside a real text, what is nested or far shorter is only about it.
        let main = self.names(Role::Text).map(|column| column.words).reduce(f64::max);
        self.by_name(Role::Text, |column, _| match main {
            Some(main) => {
                column.is_wordy()
                    && column.words >= (main / 20.0).max(4.0)
                    && !column.name.contains('.')
            }
            None => column.is_wordy(),
        });
    }

    /// Without a title, a text of one short line beside a much longer one serves as it.
    fn promote_summary(&mut self) {
        let longest = self.names(Role::Text).map(|column| column.words).fold(0.0, f64::max);
        let is_short = |column: &&Column| {
            column.words < 20.0
                && column.words * 3.0 <= longest
                && column.share(|value| value.contains('\n')) == 0.0
        };
        let summary = self
            .names(Role::Text)
            .filter(is_short)
            .find(|column| !roles::is_sure(column.name, Role::Text));
        if let Some(summary) =
            summary.filter(|_| !self.has(Role::Title) && !self.flagged.contains(&Role::Text))
        {
            self.chosen.retain(|chosen| chosen.1 != summary.name);
            self.chosen.push((Role::Title, summary.name));
        }
    }

    fn by_content(&mut self) {
        let dates = self.free().find(|column| column.is_plainly_dates());
        if let Some(column) = dates.filter(|_| !self.has(Role::Date)) {
            self.chosen.push((Role::Date, column.name));
        }
        let is_prose = |column: &&Column| {
            column.is_wordy() && !roles::is_metadata(column.name) && !column.is_plainly_dates()
        };
        let mut prose: Vec<&Column> = self.free().filter(is_prose).collect();
        prose.sort_by(|a, b| b.words.total_cmp(&a.words));
        let had_text = self.has(Role::Text);
        for column in prose {
            let is_text = match (self.has(Role::Text), self.has(Role::Title)) {
                (false, false) => column.words >= 1.5,
                (false, true) => column.words >= 4.0,
                (true, _) => column.words >= 25.0 && column.is_varied(),
            };
            if is_text && !self.flagged.contains(&Role::Text) {
                self.chosen.push((Role::Text, column.name));
            } else if !had_text
                && !self.has(Role::Title)
                && column.is_varied()
                && (2.5..25.0).contains(&column.words)
            {
                self.chosen.push((Role::Title, column.name));
            }
        }
    }

    pub fn column(&self, name: &str) -> Option<&'a Column<'a>> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The names in a role that hold values, best first.
    fn names(&self, role: Role) -> impl Iterator<Item = &'a Column<'a>> {
        let chosen = self.chosen.iter().filter(move |chosen| chosen.0 == role);
        chosen.filter_map(|chosen| self.column(chosen.1)).filter(|column| !column.values.is_empty())
    }

    fn describe(&self) -> String {
        let text: Vec<String> =
            self.names(Role::Text).map(|column| format!("{:?}", column.name)).collect();
        let single = |&(role, word): &(Role, &str)| {
            Some(format!("{word} {:?}", self.names(role).next()?.name))
        };
        let mut parts: Vec<String> = single(&SINGLE[0]).into_iter().collect();
        parts.push(if text.is_empty() {
            "no text".to_owned()
        } else {
            format!("text {}", text.join(" + "))
        });
        parts.extend(SINGLE[1..4].iter().filter_map(single));
        parts.join(", ")
    }

    fn prove_date_order(&mut self) -> Option<DateOrder> {
        let column = self.names(Role::Date).next()?;
        let order = date::order_of(column.values.iter().copied());
        let is_ambiguous = |value: &&&str| {
            date::parse(value, None).is_none() && date::parse(value, Some(DateOrder::Dmy)).is_some()
        };
        if let Some(value) = column.values.iter().find(is_ambiguous).filter(|_| order.is_none()) {
            let name = column.name;
            self.notes.push(format!("dates in {name:?} such as {value} are ambiguous and were left unread; give --date-order dmy or mdy"));
        }
        order
    }
}
