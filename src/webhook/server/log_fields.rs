//! The fields of a line in the text log. tracing-subscriber's own writer gives the same text, but sends every name, space
//! and character through the formatting machinery, which shows in the cost of a review.

use std::fmt::{self, Debug};

use tracing::field::{Field, Visit};
use tracing_subscriber::field::RecordFields;
use tracing_subscriber::fmt::format::{FormatFields, Writer};

use crate::syntax::document::text::printable;

/// Writes the message, and `name=value` for each other field.
pub struct PlainFields;

impl<'w> FormatFields<'w> for PlainFields {
    fn format_fields<R: RecordFields>(&self, writer: Writer<'w>, fields: R) -> fmt::Result {
        let mut line = Line { writer, separator: "" };
        fields.record(&mut line);
        Ok(())
    }
}

/// Its writer fills a `String`, so writing cannot fail.
struct Line<'w> {
    writer: Writer<'w>,
    separator: &'static str,
}

impl Line<'_> {
    fn start_field(&mut self, parts: &[&str]) {
        let _ = self.writer.write_str(std::mem::replace(&mut self.separator, " "));
        let _ = parts.iter().try_for_each(|part| self.writer.write_str(part));
    }
}

impl Visit for Line<'_> {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        if field.name() == "message" {
            self.start_field(&[&printable(&format!("{value:?}"))]);
        } else {
            self.start_field(&[field.name(), "="]);
            let _ = write!(self.writer, "{value:?}");
        }
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        if value.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')) {
            self.start_field(&[field.name(), "=\"", value, "\""]);
        } else {
            self.record_debug(field, &value);
        }
    }
}

#[test]
fn the_text_is_that_of_the_librarys_own_writer() {
    use std::sync::Arc;

    use tracing_subscriber::fmt::format::DefaultFields;

    fn logged(fields: impl for<'w> FormatFields<'w> + Send + Sync + 'static) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        let log =
            tracing_subscriber::fmt().without_time().fmt_fields(fields).with_writer(Arc::new(file.reopen().unwrap()));
        tracing::subscriber::with_default(log.finish(), || {
            for text in ["", "it's plain", "a\"b", "a\\b", "a\nb\u{1b}[2J\u{7f}", "é\u{202e}"] {
                tracing::info!(text, shown = %printable(text), flag = true, count = 3, absent = None::<u8>, "a message");
            }
        });
        std::fs::read_to_string(file).unwrap()
    }
    assert_eq!(logged(PlainFields).lines().count(), 6);
    assert_eq!(logged(PlainFields), logged(DefaultFields::new()));
}
