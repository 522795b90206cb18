//! Choosing which fields are the title, text, author, date and id, and applying that choice.

use foldhash::HashMap;

use super::Fields;
use super::columns::{self, Column, Fit, Role};
use crate::document::Document;
use crate::ingest::{DateOrder, Options, Parsed, charset, date, html};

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

#[derive(Clone, Copy)]
struct Use {
    role: Role,
    /// Of a record's fields in one role, the lowest rank is taken. Text takes them all.
    rank: usize,
    is_html: bool,
}

/// What each field of a file is used for.
#[derive(Default)]
pub struct Schema {
    /// `None` for a field that was seen and given no role.
    uses: HashMap<String, Option<Use>>,
    /// The roles that flags have settled.
    flagged: Vec<Role>,
    date_order: Option<DateOrder>,
    is_export: bool,
}

/// A schema in the making.
struct Choice<'a> {
    columns: &'a [Column<'a>],
    chosen: Vec<(Role, &'a str)>,
    flagged: Vec<Role>,
    notes: Vec<String>,
}

impl<'a> Choice<'a> {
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
            if let Some(column) = exact.or_else(|| {
                self.columns.iter().find(|column| columns::same_name(column.name, name))
            }) {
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
        let fitting = |column: &'a Column<'a>| Some((columns::fit(column.name, role)?, column));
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
        let least = if self.has(Role::Text) { 4.0 } else { 0.0 };
        self.by_name(Role::Text, |column, _| {
            (column.is_wordy() || least == 0.0 && column.words >= 2.0 && column.is_varied())
                && column.words >= least
        });
    }

    fn by_content(&mut self) {
        let dates = self.free().find(|column| column.is_plainly_dates());
        if let Some(column) = dates.filter(|_| !self.has(Role::Date)) {
            self.chosen.push((Role::Date, column.name));
        }
        let is_prose = |column: &&Column| {
            column.is_wordy() && !columns::is_metadata(column.name) && !column.is_plainly_dates()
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

    fn column(&self, name: &str) -> Option<&'a Column<'a>> {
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

    fn date_order(&mut self) -> Option<DateOrder> {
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

impl Schema {
    /// Chooses by flags, then by names, then by content. Returns notes that say what was chosen.
    pub fn choose(sample: &[Fields], options: &Options) -> (Self, Vec<String>) {
        let columns = columns::columns(sample);
        let mut choice = Choice {
            columns: &columns,
            chosen: Vec::new(),
            flagged: Vec::new(),
            notes: Vec::new(),
        };
        let is_export = EXPORTED.iter().all(|key| choice.column(key).is_some());
        choice.by_flags(options);
        if is_export {
            let unflagged = |(role, name): &(Role, &str)| {
                !choice.flagged.contains(role)
                    && choice.chosen.iter().all(|chosen| chosen.1 != *name)
            };
            let own: Vec<_> =
                SINGLE.into_iter().chain([(Role::Text, "text")]).filter(unflagged).collect();
            choice.chosen.extend(own);
        } else {
            choice.by_names();
            choice.by_content();
        }
        choice.notes.push(choice.describe());
        let date_order = options.date_order.or_else(|| choice.date_order());
        let mut uses: HashMap<_, _> =
            columns.iter().map(|column| (column.name.to_owned(), None)).collect();
        for (rank, &(role, name)) in choice.chosen.iter().enumerate() {
            let is_prose = !is_export && matches!(role, Role::Title | Role::Text);
            let is_html = is_prose && choice.column(name).is_some_and(Column::is_html);
            uses.insert(name.to_owned(), Some(Use { role, rank, is_html }));
        }
        (Self { uses, flagged: choice.flagged, date_order, is_export }, choice.notes)
    }

    /// A field that the sample did not hold is judged by its name alone.
    fn use_of(&self, name: &str) -> Option<Use> {
        self.uses.get(name).copied().unwrap_or_else(|| {
            let fits = |&role: &Role| match columns::fit(name, role) {
                Some(Fit::Sure(_)) => true,
                Some(Fit::Likely(_)) => matches!(role, Role::Text | Role::Date),
                _ => false,
            };
            let roles = [Role::Title, Role::Text, Role::Author, Role::Date, Role::Id];
            let role = roles.into_iter().filter(|role| !self.flagged.contains(role)).find(fits)?;
            Some(Use { role, rank: usize::MAX, is_html: false })
        })
    }

    pub fn apply(&self, mut fields: Fields) -> Parsed {
        fields.retain(|(name, value)| {
            !value.trim().is_empty() && (!self.is_export || name != "path")
        });
        let uses: Vec<Option<Use>> = fields.iter().map(|(name, _)| self.use_of(name)).collect();
        let mut best = [usize::MAX; 7];
        for (used, (_, value)) in uses.iter().zip(&fields) {
            if let Some(Use { role, rank, .. }) = *used
                && (role != Role::Date || date::parse(value, self.date_order).is_some())
            {
                best[role as usize] = best[role as usize].min(rank);
            }
        }
        let (mut document, mut source, mut texts) = (Document::default(), None, Vec::new());
        for (used, (name, mut value)) in uses.into_iter().zip(fields) {
            let used = used
                .filter(|used| used.role == Role::Text || used.rank == best[used.role as usize]);
            if used.is_some_and(|used| used.is_html) {
                value = if html::has_markup(&value) {
                    html::to_text(&value)
                } else {
                    html::to_text(&format!("<pre>{}", value.replace('<', "&lt;")))
                };
            }
            match used.map(|used| used.role) {
                Some(Role::Text) => texts.push(value),
                Some(Role::Title) if document.title.is_none() => {
                    document.title = charset::one_line(&value)
                }
                Some(Role::Id) if document.own_id.is_none() => {
                    document.own_id = charset::one_line(&value)
                }
                Some(Role::Thread) => document.thread = charset::one_line(&value),
                Some(Role::Source) => source = charset::one_line(&value),
                Some(Role::Author) => {
                    let authors =
                        document.author.take().map_or(value.clone(), |first| first + "; " + &value);
                    document.author = charset::one_line(&authors);
                }
                Some(Role::Date)
                    if document.date.is_none()
                        && let Some(date) = date::parse(&value, self.date_order) =>
                {
                    document.date = Some(date)
                }
                _ => {
                    let name = name
                        .strip_prefix("fields.")
                        .filter(|_| self.is_export)
                        .map_or_else(|| name.clone(), str::to_owned);
                    document.fields.push((name, value.trim().replace("\r\n", "\n")));
                }
            }
        }
        document.text = join(&texts);
        Parsed { document, sources: source.into_iter().collect() }
    }
}

/// Joins a record's texts, leaving out a summary that only repeats the start of a fuller one.
fn join(texts: &[String]) -> String {
    let mut joined = String::new();
    for (index, text) in texts.iter().enumerate() {
        let text_alone = text.trim();
        let opening = &text_alone[..text_alone.floor_char_boundary(text_alone.len() * 4 / 5)];
        let repeats = |(other, fuller): (usize, &String)| {
            (fuller.len(), index) > (text.len(), other) && fuller.trim_start().starts_with(opening)
        };
        if opening.len() < 30 || texts.len() > 4 || !texts.iter().enumerate().any(repeats) {
            charset::append(&mut joined, text);
        }
    }
    joined
}
