//! The public names in the docs are the ones in the code, and every link leads somewhere.

use std::collections::BTreeMap;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream};
use regex_lite::Regex;

use crate::support::*;

#[test]
fn every_finding_code_is_documented_with_its_outcome() {
    let (page, source) =
        (read_to_string("docs/findings.md").unwrap(), read_to_string("src/engine/model/codes.rs").unwrap());
    let lines =
        source.split("codes! {").last().unwrap().lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let codes =
        lines.filter(|words| words.len() > 3 && words[1].starts_with('"') && words[0].starts_with(char::is_uppercase));
    let rows: Vec<String> =
        codes.map(|words| format!("| `{}` | {} |", words[1].trim_matches('"'), words[2].to_lowercase())).collect();
    assert_eq!(
        rows.len(),
        page.lines().filter(|line| line.starts_with("| `") && line.matches('|').count() == 4).count()
    );
    assert_has(page, &rows.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn every_metric_is_documented() {
    let server = Server::example(&[]);
    server.image("a");
    let metrics = server.admin("/metrics").1;
    let names: Vec<&str> =
        metrics.lines().filter_map(|line| line.strip_prefix("# TYPE mirrorgate_")?.split(' ').next()).collect();
    assert!(names.len() > 8);
    assert_has(read_to_string("docs/operations.md").unwrap(), &names);
}

#[test]
fn modules_and_public_types_say_what_they_are_for() {
    let paths = walkdir::WalkDir::new("src").into_iter().map(|entry| entry.unwrap().into_path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let file = syn::parse_file(&read_to_string(&path).unwrap()).unwrap();
        let has_doc =
            |attributes: &[syn::Attribute]| attributes.iter().any(|attribute| attribute.path().is_ident("doc"));
        assert!(has_doc(&file.attrs), "{} has no //! comment", path.display());
        for item in &file.items {
            let (visibility, name, attributes) = match item {
                syn::Item::Struct(item) => (&item.vis, &item.ident, &item.attrs),
                syn::Item::Enum(item) => (&item.vis, &item.ident, &item.attrs),
                _ => continue,
            };
            let is_private = matches!(visibility, syn::Visibility::Inherited);
            // clap would print the comment of a group of flags as help.
            let is_flags = attributes.iter().any(|attribute| {
                attribute.meta.require_list().is_ok_and(|list| list.tokens.to_string().contains("clap :: Args"))
            });
            assert!(is_private || is_flags || has_doc(attributes), "{name} in {} has no /// comment", path.display());
        }
    }
}

#[test]
fn every_link_and_every_mention_of_a_page_leads_somewhere() {
    let broken = broken_links(Path::new("."));
    assert!(broken.is_empty(), "these lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn a_broken_link_image_anchor_or_mention_is_caught() {
    // Put together here, so that this file does not itself mention pages that the manual lacks.
    let [guide, gone] = ["guide", "gone"].map(|name| format!("docs/{name}.md"));
    let folder = Folder::new();
    folder
        .write(&guide, "# The `--all` flag, again\n## Twice\n## Twice\n```sh\n# comment\n```\n[up](../README.md#top)");
    folder.write(
        "README.md",
        format!(
            "# Top\n[a]({guide}#the---all-flag-again) [b]({guide}#twice-1) [c](#top) [d](docs) [e](https://a.example/b)\n\n\
             `[code](none)`\n\n| table |\n|---|\n| [f]({gone}) ![g](gone.png) [h]({guide}#comment) [i](#bottom) |\n"
        ),
    );
    folder.write("script", format!("# See {guide}, {gone}, {guide}#thrice and https://a.example/{gone}."));
    let expected = [
        format!("README.md: {gone}"),
        "README.md: gone.png".into(),
        format!("README.md: {guide}#comment"),
        "README.md: #bottom".into(),
        format!("script: {gone}"),
        format!("script: {guide}#thrice"),
    ];
    assert_eq!(broken_links(Path::new(&folder.path(""))), expected);
}

/// Each link of a Markdown file, and each mention of a page in another file, that leads nowhere, as `FILE: TARGET`.
fn broken_links(root: &Path) -> Vec<String> {
    let mention = Regex::new(r"(?:^|[^\w/]|\.\./)(docs/[\w-]+\.md(?:#[\w-]+)?)").unwrap();
    let mut broken = Vec::new();
    for path in files_below(root) {
        let Ok(content) = read_to_string(&path) else { continue };
        let (base, targets) = if is_markdown(&path) {
            (path.parent().unwrap(), relative_links(&content))
        } else {
            (root, mention.captures_iter(&content).map(|found| found[1].to_owned()).collect())
        };
        for target in targets {
            let (name, anchor) = target.split_once('#').unwrap_or((&target, ""));
            let file = if name.is_empty() { path.clone() } else { base.join(name) };
            let has_anchor = || read_to_string(&file).is_ok_and(|page| anchors(&page).contains(&anchor.to_owned()));
            if !file.exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{}: {target}", path.strip_prefix(root).unwrap().display()));
            }
        }
    }
    broken
}

fn files_below(root: &Path) -> Vec<PathBuf> {
    let is_ours = |entry: &walkdir::DirEntry| entry.file_name() != "target" && entry.file_name() != ".git";
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_ours).map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

fn parse(page: &str) -> impl Iterator<Item = Event<'_>> {
    TextMergeStream::new(Parser::new_ext(page, Options::ENABLE_TABLES))
}

fn relative_links(page: &str) -> Vec<String> {
    let targets = parse(page).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    targets.filter(|target| !target.contains(':')).collect()
}

/// The anchors that GitHub gives to the page's headings. A repeated heading gets a number.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut repeats = BTreeMap::new();
    let mut title = String::new();
    for event in parse(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => title.clear(),
            Event::Text(words) | Event::Code(words) => title.push_str(&words),
            Event::End(TagEnd::Heading(_)) => {
                let mut anchor = title.to_lowercase().replace(' ', "-");
                anchor.retain(|letter| letter.is_alphanumeric() || letter == '-' || letter == '_');
                let count = repeats.entry(anchor.clone()).or_insert(0);
                anchors.push(if *count == 0 { anchor } else { format!("{anchor}-{count}") });
                *count += 1;
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn every_command_and_flag_that_the_manual_shows_is_in_the_help() {
    let help = Help::read();
    let pages = files_below(Path::new("docs")).into_iter().filter(|path| is_markdown(path));
    for path in pages.chain(["README.md".into()]) {
        let unknown = help.unknown_words(&read_to_string(&path).unwrap());
        assert!(unknown.is_empty(), "{} shows {unknown:?}", path.display());
    }

    let page = "`plan --out DIR --diff`, `--gone`, `--fetch` and `helm --wait`\n\
                ```console\n$ cat a | mirrorgate check - \\\n  --fail-on=denied --fail | jq --raw\nmirrorgate says\n```\n\
                ```sh\nmirrorgate chek # --not-this\n```";
    assert_eq!(help.unknown_words(page), ["--diff", "--gone", "--fail", "chek"]);
}

/// The flags of other programs that the manual shows without their program's name.
const OTHERS_FLAGS: [&str; 9] = [
    "--all-features",
    "--features",
    "--force-conflicts",
    "--no-node",
    "--post-renderer-args",
    "--strict",
    "--upsert",
    "--validate",
    "--verify",
];

/// The flags in each command's `--help`. Those of `mirrorgate` itself are under the empty name.
struct Help(BTreeMap<String, Vec<String>>);

impl Help {
    fn read() -> Help {
        let top = mirrorgate(&["--help"], "").exits(0).out;
        let command = Regex::new(r"(?m)^  ([a-z]+)  ").unwrap();
        let flag = Regex::new(r"(?m)^ +(?:(-\w), )?(--[\w-]+)").unwrap();
        let flags = |help: &str| {
            let found = flag.captures_iter(help).flat_map(|found| [found.get(1), found.get(2)]);
            found.flatten().map(|name| name.as_str().to_owned()).collect()
        };
        let mut commands = BTreeMap::from([(String::new(), flags(&top))]);
        for found in command.captures_iter(&top) {
            commands.insert(found[1].into(), flags(&mirrorgate(&["help", &found[1]], "").exits(0).out));
        }
        Help(commands)
    }

    /// The commands and flags that the page gives to mirrorgate, and that it does not have.
    fn unknown_words(&self, page: &str) -> Vec<String> {
        let mut unknown = Vec::new();
        for line in command_lines(page) {
            let words: Vec<&str> = line.split_whitespace().map(|word| word.split('=').next().unwrap()).collect();
            let known: Vec<&str> = match words[..] {
                ["mirrorgate", first, ..] if first.starts_with('-') => self.0[""].iter().map(String::as_str).collect(),
                ["mirrorgate", command, ..] if !self.0.contains_key(command) => {
                    unknown.push(command.into());
                    continue;
                }
                ["mirrorgate", command, ..] | [command, ..] if self.0.contains_key(command) => {
                    self.0[command].iter().map(String::as_str).collect()
                }
                [first, ..] if first.starts_with("--") => {
                    self.0.values().flatten().map(String::as_str).chain(OTHERS_FLAGS).collect()
                }
                _ => continue,
            };
            let flags = words.into_iter().filter(|word| word.starts_with('-') && *word != "-");
            unknown.extend(flags.filter(|flag| !known.contains(flag)).map(str::to_owned));
        }
        unknown
    }
}

/// The page's code spans and the commands of its shell blocks, cut at each pipe and without comments.
fn command_lines(page: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut prompt = None;
    for event in parse(page) {
        match (event, prompt) {
            (Event::Code(span), _) => lines.push(span.into_string()),
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), _) => {
                prompt = match &*language {
                    "sh" => Some(""),
                    "console" => Some("$ "),
                    _ => None,
                }
            }
            (Event::Text(block), Some(prompt)) => {
                let block = block.replace("\\\n", "");
                lines.extend(block.lines().filter_map(|line| line.strip_prefix(prompt)).map(str::to_owned));
            }
            (Event::End(TagEnd::CodeBlock), _) => prompt = None,
            _ => {}
        }
    }
    lines.iter().flat_map(|line| line.split(" #").next().unwrap().split('|')).map(str::to_owned).collect()
}

#[test]
fn every_check_of_doctor_is_documented() {
    let mut names = Vec::new();
    for entry in std::fs::read_dir("src/commands/doctor").unwrap() {
        let source = read_to_string(entry.unwrap().path()).unwrap();
        names.extend(source.split("CheckName(\"").skip(1).map(|rest| format!("`{}`", rest.split('"').next().unwrap())));
    }
    assert!(names.len() > 20);
    assert_has(read_to_string("docs/troubleshooting.md").unwrap(), &Vec::from_iter(names.iter().map(String::as_str)));
}
