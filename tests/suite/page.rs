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
        (page(&[dead], &[]).exits(1), "Not ready", "1 denied</a>: a disabled or absent default catalog"),
        (page(&[within("kube-system", fine.clone())], &[]).exits(0), "Not ready", "[pod-system-namespace]"),
        (page(&[pod("p", &["A B"])], &[]).exits(0), "Not ready", "[image-invalid]"),
        (page(&[subscription("s", "absent")], &[]).exits(0), "Not ready", "[catalog-missing]"),
        (page(&[subscription("s", "own"), catalog("own", &mirrored("own:1"))], &[]), "Ready", ""),
        (page(&[fine], &[&folder.path("missing.yaml")]).exits(2), "Not fully checked", "missing.yaml"),
        (page(&[], &["--allow-empty"]), "Not fully checked", "no object"),
    ] {
        assert_eq!(between(&output.out, "<h1>", "</h1>"), verdict);
        let blockers = between(&output.out, "<ul id=\"blockers\">", "</ul>");
        assert!(blockers.contains(blocker) && blockers.is_empty() == blocker.is_empty(), "{blockers}");
    }
}

/// Runs the script once the page has loaded, with no network, and returns what it gives to `tell`.
pub fn in_chromium(folder: &Folder, html: &str, address: &str, script: &str) -> Value {
    let tell =
        "const tell = (value) => document.documentElement.replaceChildren('TOLD' + JSON.stringify(value) + 'END');";
    let file = folder.write("page.html", format!("{html}<script>{tell}{script}</script>"));
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    chromium.args([
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--dump-dom",
        "--virtual-time-budget=5000",
    ]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.args([format!("--user-data-dir={}", folder.path("profile")), format!("file://{file}{address}")]);
    let dom = execute(&mut chromium, b"").exits(0).out;
    serde_json::from_str(between(&dom, "TOLD", "END")).unwrap_or_else(|_| panic!("{dom:.2000}"))
}

/// Asserts that nothing sticks out on a phone or on a desk, and that no cell is too narrow to read.
#[track_caller]
pub fn assert_fits_each_width(html: &str) {
    let framed = html.replace('&', "&amp;").replace('"', "&quot;");
    let frames =
        [375, 1280].map(|width| format!(r#"<iframe width="{width}" height="800" srcdoc="{framed}"></iframe>"#));
    let script = r#"
        addEventListener("load", () => tell([...document.querySelectorAll("iframe")].map(({contentDocument: page}) => {
          const wide = [...page.querySelectorAll("tbody tr:not([hidden]) td:nth-child(n + 3)")].map((cell) => cell.offsetWidth > 200);
          return [page.documentElement.scrollWidth <= page.documentElement.clientWidth, wide.length > 0 && wide.every(Boolean)];
        })));
    "#;
    assert_eq!(in_chromium(&Folder::new(), &frames.concat(), "", script), json!([[true, true], [true, true]]));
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
        seen.foreign = document.querySelectorAll("img, link, iframe, [src], [href]:not([href^='#'])").length;
        seen.fetched = performance.getEntriesByType("resource").length;
        seen.bars = document.querySelectorAll(".bar").length;
        seen.widestPart = Math.max(...[...document.querySelectorAll(".bar div a")].map((part) => part.offsetWidth)) > 100;
        more.click();
        seen.afterMore = shown().length;
        seen.byWords = [set(words, "P1999-i"), set(words, " team-39  p1999-i3 "), set(words, "nothing-has-this")];
        set(words, "");
        seen.byNumber = [set(words, "team-1 i0"), set(words, "")];
        seen.byOutcome = set(outcome, "denied");
        set(outcome, "");
        dispatchEvent(new Event("beforeprint"));
        seen.printed = [shown().length, count.textContent];
        tell({{...seen, title: document.title}});
        "#,
        markup = json!(MARKUP).to_string().replace('<', "\\u003c")
    );
    let expected = json!({
        "atFirst": 200, "count": "20001 results. Showing 200 of their 20001 lines.", "isText": true, "foreign": 0, "fetched": 0, "bars": 14,
        "widestPart": true, "afterMore": 1200, "byWords": [10, 1, 0], "byNumber": [50, 200], "byOutcome": 1,
        "printed": [2000, "20001 results. Showing 2000 of their 20001 lines."], "title": "mirrorgate check: Not ready",
    });
    assert_eq!(in_chromium(&Folder::new(), &html, "", &script), expected);
}

#[test]
fn the_page_says_what_it_speaks_for_and_where_each_fix_goes() {
    let objects = [subscription("s", "community-operators"), pod("p", &["nginx"])];
    let html = page(&objects, &[]).out;
    assert_has(
        between(&html, "<header", "</header>"),
        &["mirror holds was not checked", "Checked -", ROOT, "catalogs.map in examples/config.yaml"],
    );
    let html = page(&objects, &["--imageset", "examples/imageset.yaml"]).out;
    assert_has(
        between(&html, "<details class=\"paste", "</details>"),
        &["To add to the mirror", "docker.io/library/nginx:latest"],
    );
}

#[test]
#[ignore = "needs chromium; scripts/test runs it"]
fn in_a_browser_each_count_leads_to_its_rows_and_back() {
    let denied = (0..3).map(|index| within("team-1", subscription(&format!("s{index}"), "community-operators")));
    let pods = ["team-1", "team-10"]
        .map(|namespace| within(namespace, pod("p", &[&mirrored("a/b:1"), "quay.io/shop/absent:1"])));
    let html = page(&Vec::from_iter(denied.chain(pods)), &["--imageset", "examples/imageset.yaml"]).exits(1).out;
    let script = r#"
        const shown = () => [...document.querySelectorAll("tbody tr")].filter((row) => row.offsetParent).length;
        const after = (act) => new Promise((done) => { addEventListener("hashchange", () => setTimeout(done), {once: true}); act(); });
        (async () => {
          const seen = {opened: [shown(), namespace.value, outcome.value], disagree: [], links: 0};
          for (const link of document.querySelectorAll("header a[href], .bar small a[href]")) {
            await after(() => link.click());
            seen.links += 1;
            if (parseInt(link.textContent) !== shown()) seen.disagree.push(link.textContent);
          }
          await after(() => (location.hash = "namespace=team-10"));
          await after(() => (location.hash = "outcome=denied"));
          await after(() => history.back());
          seen.back = [shown(), namespace.value, outcome.value];
          outcome.value = "rewritten";
          outcome.dispatchEvent(new Event("input", {bubbles: true}));
          seen.address = location.hash.split("&");
          seen.printedFirst = document.body.firstElementChild.textContent;
          document.querySelector("tbody tr:not([hidden]) td:nth-child(4) .copy").click();
          seen.copied = getSelection().toString();
          tell(seen);
        })();
    "#;
    let seen = in_chromium(&Folder::new(), &html, "#namespace=team-1&outcome=denied", script);
    assert!(seen["links"].as_u64() > Some(8), "{seen}");
    let expected = json!({
        "opened": [3, "team-1", "denied"], "disagree": [], "links": seen["links"], "back": [2, "team-10", ""],
        "address": ["#outcome=rewritten", "namespace=team-10"], "copied": mirrored("shop/absent:1"),
        "printedFirst": "1 of 7 results match: rewritten, team-10. Showing 1 of their 1 lines.",
    });
    assert_eq!(seen, expected);
    assert_fits_each_width(&html);
}
