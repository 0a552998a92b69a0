//! Standard output and standard error.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::scan::report::paint::{BAD, CAUTION, paint};
use crate::syntax::document::text::{printable, redact_words};

/// With `is_painted`, colour is dropped unless a terminal wants it. A reader that stops early is no error.
pub fn print(is_painted: bool, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let out = BufWriter::with_capacity(64 * 1024, io::stdout().lock());
    let mut out: Box<dyn Write> = if is_painted {
        let choice = anstream::AutoStream::choice(&io::stdout());
        Box::new(anstream::AutoStream::new(Box::new(out) as Box<dyn Write>, choice))
    } else {
        Box::new(out)
    };
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

/// Not indented, so that it can be pasted.
pub fn write_manifest(manifest: &str, out: &mut dyn Write) -> io::Result<()> {
    manifest.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    writeln!(out)
}

pub fn complain(label: &str, text: &str) {
    let label = paint(if label == "error" { BAD } else { CAUTION }, label);
    let _ = writeln!(anstream::stderr(), "{label}: {}", printable(&redact_words(text)));
}

pub fn warn_all(warnings: &[String]) {
    for warning in warnings.iter() {
        complain("warning", warning);
    }
}

/// Drawn on standard error, and only on a terminal.
pub fn progress(length: Option<usize>, message: String) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length as u64), "{msg} {wide_bar} {pos}/{len}"),
        None => (ProgressBar::no_length(), "{msg} {pos}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_message(message).with_finish(indicatif::ProgressFinish::AndClear)
}
