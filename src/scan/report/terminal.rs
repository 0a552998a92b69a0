//! Tasks and the verdict, as text that fits the terminal.

use std::io::{self, Write};

use anstyle::Style;
use textwrap::{Options, WordSplitter};

use super::paint::{BAD, CAUTION, GOOD, HEADING, QUIET, paint};
use super::remedy::Remedy;
use super::tasks::{Assessment, Readiness, Task, TaskSubject, Weight};
use crate::syntax::document::text::printable;

const NARROWEST: usize = 40;
/// Stands for a space at which no line may break. `printable` lets none through.
const KEPT_SPACE: &str = "\u{1}";

/// Writes lines that are wrapped to its width.
pub struct Terminal<'t> {
    pub out: &'t mut dyn Write,
    /// `None` in a pipe or a file, where whole lines are easier to search.
    width: Option<usize>,
}

impl<'t> Terminal<'t> {
    pub fn new(out: &'t mut dyn Write) -> Terminal<'t> {
        let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        let own = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
        Terminal { out, width: asked.or_else(own).map(|width: usize| width.max(NARROWEST)) }
    }

    /// Neither a word nor a command in backticks is broken.
    pub fn say(&mut self, indent: usize, style: Style, text: &str) -> io::Result<()> {
        let text = printable(text);
        let Some(width) = self.width.filter(|width| indent + text.len() > *width) else {
            // In one piece, since each write passes the filter that takes colours out.
            return self.out.write_all(format!("{:indent$}{style}{text}{style:#}\n", "").as_bytes());
        };
        let parts = text.split('`').enumerate();
        let parts = parts.map(|(index, part)| if index % 2 == 1 { part.replace(' ', KEPT_SPACE) } else { part.into() });
        let joined = Vec::from_iter(parts).join("`");
        let options = Options::new(width - indent)
            .subsequent_indent("  ")
            .break_words(false)
            .word_splitter(WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&joined, options) {
            writeln!(self.out, "{:indent$}{style}{}{style:#}", "", line.replace(KEPT_SPACE, " "))?;
        }
        Ok(())
    }

    /// On a line of its own, however long, so that it can be pasted.
    fn command(&mut self, indent: usize, command: &str) -> io::Result<()> {
        writeln!(self.out, "{:indent$}{}", "", paint(HEADING, command))
    }

    pub fn task(&mut self, task: &Task) -> io::Result<()> {
        let cause = &task.cause;
        let style = match cause.weight {
            Weight::Fails => BAD,
            Weight::Blocks | Weight::NotLookedAt => CAUTION.bold(),
            Weight::Remark => CAUTION,
            Weight::Routine | Weight::Fine => GOOD,
        };
        let text = if cause.text.is_empty() { String::new() } else { format!(": {}", cause.text) };
        let count = if task.count > 1 { format!(", {} results", task.count) } else { String::new() };
        self.say(0, style, &format!("{}{text} [{}]{count}", cause.label, cause.code))?;
        for subject in &task.subjects {
            self.subject(subject)?;
        }
        self.remedy(&cause.remedy)?;
        writeln!(self.out)
    }

    fn subject(&mut self, subject: &TaskSubject) -> io::Result<()> {
        for (index, line) in subject.lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
            self.say(if index == 0 { 2 } else { 4 }, Style::new(), line)?;
        }
        let places = Vec::from_iter(subject.places.iter().filter(|(place, _)| !place.is_empty()));
        let rest = subject.count - subject.places.iter().map(|(_, count)| count).sum::<usize>();
        for (index, (place, _)) in places.iter().enumerate() {
            let more = if rest > 0 && index + 1 == places.len() { format!(", and {rest} more") } else { String::new() };
            self.say(4, QUIET, &format!("{place}{more}"))?;
        }
        Ok(())
    }

    fn remedy(&mut self, remedy: &Remedy) -> io::Result<()> {
        let Some(command) = &remedy.command else {
            return if remedy.is_empty() { Ok(()) } else { self.say(2, HEADING, &format!("Remedy: {remedy}")) };
        };
        self.say(2, HEADING, &format!("Remedy: {}run", remedy.before))?;
        self.command(4, command)?;
        let after = remedy.after.trim_start_matches([',', ';', ' ']);
        if after.is_empty() { Ok(()) } else { self.say(2, HEADING, after) }
    }

    pub fn verdict(&mut self, assessment: &Assessment) -> io::Result<()> {
        let style = match assessment.readiness {
            Readiness::Ready | Readiness::ReadyToEnforce => GOOD.bold(),
            Readiness::NotFullyChecked => CAUTION.bold(),
            Readiness::NotReady => BAD,
        };
        let extent = Some(assessment.extent()).filter(|extent| !extent.is_empty()).or(assessment.gaps.first().cloned());
        let verdict =
            format!("{}{}.", assessment.readiness.words(), extent.map(|it| format!(": {it}")).unwrap_or_default());
        self.say(0, style, &[std::slice::from_ref(&verdict), &assessment.caveats].concat().join(" "))?;
        let Some((words, command)) = assessment.next() else { return Ok(()) };
        self.say(0, Style::new(), words)?;
        self.command(2, command)
    }
}
