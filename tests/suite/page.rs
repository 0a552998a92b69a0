//! `-o html`, and the page in a real browser.

use std::process::Command;

use crate::support::objects::*;
use crate::support::*;

const MARKUP: &str = "</td></script><img src=x onerror=\"document.title='run'\">&amp;<!--";

fn page(objects: &[Value], flags: &[&str]) -> Output {
    mirrorgate(&[&["check", "-", "-ohtml"], &EXAMPLES[..], flags].concat(), &stream(objects))
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> &'t str {
    text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).unwrap_or_else(|| panic!("no {start}")).0
}

#[test]
fn the_page_says_ready_only_of_what_was_all_checked_and_works() {
    let folder = Folder::new();
    let accept = folder.write("accept.yaml", "- {kind: Subscription, reason: retired}");
    let (fine, dead) = (pod("p", &["nginx"]), subscription("s", "community-operators"));
    for (output, verdict, blocker) in [
        (page(std::slice::from_ref(&fine), &[]), "Ready", ""),
        (page(std::slice::from_ref(&dead), &["--accept", &accept]), "Ready", ""),
        (page(&[dead], &[]).exits(1), "Not ready", "1 result: denied, a disabled or absent default catalog"),
        (page(&[within("kube-system", fine.clone())], &[]).exits(0), "Not ready", "[pod-system-namespace]"),
        (page(&[fine], &[&folder.path("missing.yaml")]).exits(2), "Not fully checked", "missing.yaml"),
        (page(&[], &["--allow-empty"]), "Not fully checked", "no object"),
    ] {
        assert_eq!(between(&output.out, "<h1>", "</h1>"), verdict);
        let blockers = between(&output.out, "<ul id=\"blockers\">", "</ul>");
        assert!(blockers.contains(blocker) && blockers.is_empty() == blocker.is_empty(), "{blockers}");
    }
}

/// Runs the script once the page has loaded, with no network, and returns what it gives to `tell`.
fn in_chromium(folder: &Folder, html: &str, script: &str) -> Value {
    let tell =
        "const tell = (value) => document.documentElement.replaceChildren('TOLD' + JSON.stringify(value) + 'END');";
    let file = folder.write("page.html", format!("{html}<script>{tell}{script}</script>"));
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    chromium.args(["--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.args([format!("--user-data-dir={}", folder.path("profile")), format!("file://{file}")]);
    let dom = execute(&mut chromium, b"").exits(0).out;
    serde_json::from_str(between(&dom, "TOLD", "END")).unwrap_or_else(|_| panic!("{dom:.2000}"))
}

#[test]
#[ignore = "needs chromium; scripts/test runs it"]
fn in_a_browser_20_000_results_can_be_filtered_and_users_text_stays_text() {
    let pods = (0..2000).map(|index| {
        let images = Vec::from_iter((0..10).map(|image| format!("quay.io/shop/p{index}-i{image}:1")));
        within(&format!("team-{}", index % 40), pod("p", &Vec::from_iter(images.iter().map(String::as_str))))
    });
    let hostile = within(MARKUP, subscription(MARKUP, "community-operators"));
    let html = page(&Vec::from_iter(pods.chain([hostile])), &[]).exits(1).out;
    let script = format!(
        r#"
        const shown = () => [...document.querySelectorAll("tbody tr")].filter((row) => row.offsetParent);
        const set = (input, value) => {{
          input.value = value;
          input.dispatchEvent(new Event("input", {{bubbles: true}}));
          return shown().length;
        }};
        const seen = {{atFirst: shown().length, count: count.textContent}};
        seen.isText = shown()[0].cells[1].textContent.trim() === {markup};
        seen.foreign = document.querySelectorAll("img, link, iframe, [src], [href]").length;
        seen.fetched = performance.getEntriesByType("resource").length;
        seen.bars = document.querySelectorAll(".bar").length;
        seen.widestPart = Math.max(...[...document.querySelectorAll(".bar i")].map((part) => part.offsetWidth)) > 100;
        more.click();
        seen.afterMore = shown().length;
        seen.byWords = [set(words, "P1999-i"), set(words, " team-39  p1999-i3 "), set(words, "nothing-has-this")];
        set(words, "");
        seen.byOutcome = set(outcome, "denied");
        set(outcome, "");
        dispatchEvent(new Event("beforeprint"));
        seen.printed = [shown().length, count.textContent];
        tell({{...seen, title: document.title}});
        "#,
        markup = json!(MARKUP).to_string().replace('<', "\\u003c")
    );
    let expected = json!({
        "atFirst": 200, "count": "Showing 200 of 20001 lines", "isText": true, "foreign": 0, "fetched": 0, "bars": 14,
        "widestPart": true, "afterMore": 1200, "byWords": [10, 1, 0], "byOutcome": 1,
        "printed": [2000, "Showing 2000 of 20001 lines"], "title": "mirrorgate check: Not ready",
    });
    assert_eq!(in_chromium(&Folder::new(), &html, &script), expected);
}
