//! What the table and the chart are made of.

/// An outcome, and the class that gives it its colour in page.css.
#[derive(Clone, Copy, PartialEq)]
pub struct OutcomeLabel {
    pub name: &'static str,
    pub tone: &'static str,
}

/// One line of the table.
pub struct Line {
    pub outcome: OutcomeLabel,
    /// How many results it stands for.
    pub count: usize,
    /// Empty for files.
    pub cluster: String,
    pub namespace: String,
    pub subject: String,
    /// Where in the subject, in small print.
    pub place: String,
    pub detail: String,
    pub remedy: String,
}
