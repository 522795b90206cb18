//! The roles that have been given to the fields of one file.

use super::column::FieldColumn;
use super::names::FieldRole;

/// A field that has a role. A flag may name a field that the sample does not hold.
#[derive(Clone, Copy)]
pub struct AssignedField<'a> {
    pub name: &'a str,
    pub role: FieldRole,
}

/// The fields of a sample, and the roles given to them so far.
pub struct RoleTable<'a> {
    pub columns: &'a [FieldColumn<'a>],
    /// Within a role, the best field comes first.
    pub assignments: Vec<AssignedField<'a>>,
    /// The roles that flags have settled, which no other field may get.
    pub fixed_roles: Vec<FieldRole>,
}

impl<'a> RoleTable<'a> {
    pub fn new(columns: &'a [FieldColumn<'a>]) -> Self {
        Self { columns, assignments: Vec::new(), fixed_roles: Vec::new() }
    }

    pub fn assign(&mut self, name: &'a str, role: FieldRole) {
        self.assignments.push(AssignedField { name, role });
    }

    pub fn reassign(&mut self, name: &'a str, role: FieldRole) {
        self.assignments.retain(|assignment| assignment.name != name);
        self.assign(name, role);
    }

    pub fn column(&self, name: &str) -> Option<&'a FieldColumn<'a>> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The columns that have no role yet.
    pub fn unassigned(&self) -> impl Iterator<Item = &'a FieldColumn<'a>> {
        self.columns.iter().filter(|column| {
            !self.assignments.iter().any(|assignment| assignment.name == column.name)
        })
    }

    /// The columns that have this role and hold values, best first.
    pub fn with_role(&self, role: FieldRole) -> impl Iterator<Item = &'a FieldColumn<'a>> {
        self.assignments
            .iter()
            .filter(move |assignment| assignment.role == role)
            .filter_map(|assignment| self.column(assignment.name))
            .filter(|column| !column.values.is_empty())
    }

    pub fn is_fixed(&self, role: FieldRole) -> bool {
        self.fixed_roles.contains(&role)
    }

    /// Whether a flag has settled this role, or a column with values has it.
    pub fn is_filled(&self, role: FieldRole) -> bool {
        self.is_fixed(role) || self.with_role(role).next().is_some()
    }

    /// Says what was chosen, as in `title "headline", text "lead" + "body"`.
    pub fn describe(&self) -> String {
        let mut parts = Vec::new();
        for role in
            [FieldRole::Title, FieldRole::Text, FieldRole::Author, FieldRole::Date, FieldRole::Id]
        {
            let names: Vec<String> =
                self.with_role(role).map(|column| format!("{:?}", column.name)).collect();
            if role == FieldRole::Text && names.is_empty() {
                parts.push("no text".to_owned());
            } else if role == FieldRole::Text {
                parts.push(format!("text {}", names.join(" + ")));
            } else if let Some(best) = names.first() {
                parts.push(format!("{} {best}", role.name()));
            }
        }
        parts.join(", ")
    }
}
