//! Names the images that are written out in a template. It is no YAML until it is rendered, so it is not edited.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::result::{Label, Rewritten};
use crate::checkout::input::Text;
use crate::engine::model::codes::Code;
use crate::engine::model::outcome::Outcome;
use crate::scan::Scan;
use crate::syntax::document::text::redact;

static IMAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:^|[\s{,"'])image["']?:\s*["']?(\w(?:[^\s"',{}]|\{\{.*?\}\})*)"#).expect("the pattern is valid")
});

pub fn name_images(scan: Scan<'_>, template: &Text, result: &mut Rewritten<'_>) {
    for (index, line) in template.content.lines().enumerate().filter(|(_, line)| !line.trim_start().starts_with('#')) {
        for image in IMAGE.captures_iter(line).map(|found| found.extract::<1>().1[0]) {
            let verdict = scan.image(image);
            if verdict.outcome() == Outcome::Unchanged || verdict.code() == Code::ImageShortName {
                continue;
            }
            let remedy = verdict.to.map_or("write the mirrored name here".into(), |to| format!("write {to} here"));
            let place = format!("{}:{}", template.input.name, index + 1);
            result.say(Label::Left, format!("{place}: {}: a template is not edited; {remedy}", redact(image)));
        }
    }
}
