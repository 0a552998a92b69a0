//! Every command that reads many objects, through each interface, on an input and on ten times as much.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::measure::{Goals, interleaved, median};
use crate::shapes::{self, REPOSITORY};
use crate::support::objects::{application, pod, subscription};
use crate::support::web::WebServer;
use crate::support::*;

const CHECK: &str = "mirrorgate check .";
const REWRITE: &str = "mirrorgate rewrite . --diff";
const REWRITE_UNCOVERED: &str = "mirrorgate rewrite . --diff --uncovered";
const RENDER: &str = "mirrorgate check . --render --repo $REPOSITORY=.";
const PLAN: &str = "mirrorgate plan . --out $(mktemp -d)/plan --repo $REPOSITORY=.";
const FUNCTION: &str = "mirrorgate function <all.yaml";

/// Its name, the smaller count, what writes it, and the commands.
type Row = (&'static str, usize, fn(&Folder, usize), &'static [&'static str]);

const ROWS: [Row; 30] = [
    ("small files", 1000, shapes::small_files, &[CHECK, REWRITE, RENDER, PLAN]),
    (
        "Deployments in one file",
        2000,
        shapes::documents,
        &[
            CHECK,
            "mirrorgate check . -o html",
            "cat all.yaml | mirrorgate check - -o json",
            REWRITE,
            "$POST_RENDERER <all.yaml",
            PLAN,
        ],
    ),
    ("Deployments in a List", 2000, shapes::list, &[CHECK, REWRITE, PLAN]),
    ("Deployments in a List of JSON", 2000, shapes::json_list, &[CHECK, REWRITE]),
    ("Deployments in a ResourceList", 2000, shapes::resource_list, &[FUNCTION]),
    ("denied Subscriptions in a ResourceList", 5000, shapes::denied_resource_list, &[FUNCTION]),
    ("Subscriptions to other packages", 2000, shapes::packages, &[PLAN]),
    ("Subscriptions to other channels of one package", 2000, shapes::channels, &[PLAN]),
    ("Applications on other chart repositories", 1000, shapes::chart_repositories, &[PLAN]),
    ("catalogs, each with a Subscription", 1000, shapes::own_catalogs, &[PLAN]),
    ("Pods from other registries", 1000, shapes::registries, &[PLAN]),
    ("tiny Pods in one file", 9000, shapes::tiny_pods, &[CHECK, REWRITE, PLAN]),
    ("images in a values file", 10_000, shapes::values_file, &[REWRITE_UNCOVERED]),
    ("numbers in one list", 550_000, shapes::numbers, &[CHECK]),
    ("levels of folders", 40, shapes::deep_folders, &[CHECK, REWRITE, RENDER]),
    ("folders that link twice to the next", 3, shapes::linked_folders, &[CHECK]),
    ("accepted results", 500, shapes::accepted, &["mirrorgate check . --accept accept"]),
    ("images in a set", 2000, shapes::half_in_image_set, &["mirrorgate check . --imageset set"]),
    ("images in one block", 1000, shapes::images_in_one_block, &[CHECK]),
    ("images in one map", 1000, shapes::images_in_one_map, &[CHECK]),
    ("URLs in one command", 2000, shapes::urls_in_one_command, &[CHECK]),
    ("images in inline values", 1000, shapes::images_in_inline_values, &[REWRITE_UNCOVERED]),
    ("HelmReleases with values in one file", 500, shapes::releases_with_values, &[REWRITE_UNCOVERED]),
    ("Deployments in one resource of a kustomization", 2000, shapes::one_large_resource, &[REWRITE]),
    ("pins in one kustomization", 1000, shapes::a_pin_for_each_image, &[REWRITE]),
    ("pinned overlays", 100, shapes::pinned_overlays, &[CHECK, REWRITE]),
    ("pinned overlays, rendered", 10, shapes::pinned_overlays, &[RENDER]),
    ("Applications on one folder", 200, shapes::including_applications, &[RENDER, PLAN]),
    ("Flux tenants", 100, shapes::flux_tenants, &[RENDER]),
    ("charts, of which some refuse", 3, shapes::refusing_charts, &[REWRITE]),
];

/// Of a command with all its children.
struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    peak_mebibytes: f64,
}

/// Runs a line of shell in this folder.
fn cost(folder: &Folder, line: &str) -> Cost {
    let own = command();
    let binary = Path::new(own.get_program());
    let work = Folder::new();
    // bash tells milliseconds, and GNU time the peak.
    let timed = r#"TIMEFORMAT='%3R %3U %3S'; { time command time -qf %M -o "$TMPDIR/peak" bash -c "$0" >/dev/null 2>"$TMPDIR/said"; } 2>"$TMPDIR/times""#;
    let mut bash = Command::new("bash");
    bash.args(["-c", timed, line]).current_dir(folder.path("")).stdin(Stdio::null());
    bash.env("PATH", format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap()));
    bash.envs([("MIRRORGATE_MIRROR", ROOT), ("MIRRORGATE_CLUSTER_VERSION", "4.22"), ("REPOSITORY", REPOSITORY)]);
    bash.env("POST_RENDERER", concat!(env!("CARGO_MANIFEST_DIR"), "/manifests/helm/post-renderer/post-render"));
    let status = bash.env("TMPDIR", work.path("")).status().unwrap();
    assert!(matches!(status.code(), Some(0 | 1)), "{line}: {}", work.read("said"));
    let times = Vec::from_iter(work.read("times").split_whitespace().map(|time| time.parse::<f64>().unwrap()));
    let peak_mebibytes = work.read("peak").trim().parse::<f64>().unwrap() / 1024.0;
    Cost { seconds: times[0], cpu_seconds: times[1] + times[2], peak_mebibytes }
}

fn filled(write: fn(&Folder, usize), count: usize) -> Folder {
    let folder = Folder::new();
    write(&folder, count);
    folder
}

fn report(goals: &mut Goals, name: &str, [smaller, larger]: [Vec<Cost>; 2]) {
    let cpu = |costs: &[Cost]| median(costs.iter().map(|cost| cost.cpu_seconds));
    let seconds = median(larger.iter().map(|cost| cost.seconds));
    goals.at_most(&format!("{name} ({seconds:.2} s), times the CPU of a tenth"), cpu(&larger) / cpu(&smaller), 12.0);
    goals.at_most("  peak MiB", median(larger.iter().map(|cost| cost.peak_mebibytes)), 150.0);
}

fn three_costs(folder: &Folder, line: &str) -> Vec<Cost> {
    Vec::from_iter((0..3).map(|_| cost(folder, line)))
}

pub fn growth(goals: &mut Goals) {
    for (name, count, write, lines) in ROWS {
        let folders = [count, 10 * count].map(|count| filled(write, count));
        for line in lines {
            let costs = folders.each_ref().map(|folder| three_costs(folder, line));
            report(goals, &format!("{} {name}: {line}", 10 * count), costs);
        }
    }
    in_a_cluster(goals);
}

fn in_a_cluster(goals: &mut Goals) {
    let cluster = Cluster::new();
    cluster.put(&objects::red_hat_catalog(22));
    let lines = ["audit", "doctor", "repoint"].map(|name| format!("mirrorgate {name} --kubeconfig admin"));
    let [smaller, larger] = [0..300, 300..3000].map(|indices| {
        for name in indices.map(|index| format!("o{index}")) {
            cluster.put_all(&[pod(&name, &[&format!("quay.io/a/{name}:1")]), subscription(&name, "redhat-operators")]);
        }
        lines.each_ref().map(|line| three_costs(&cluster.folder, line))
    });
    for ((line, smaller), larger) in lines.iter().zip(smaller).zip(larger) {
        report(goals, &format!("3000 Pods and Subscriptions: {line}"), [smaller, larger]);
    }
}

pub fn against_kubectl(goals: &mut Goals) {
    let folder = filled(shapes::small_files, 10_000);
    let lines = [CHECK, "kubectl label --local -R -f . a=b"];
    let rounds = interleaved::<2>(11, |arm| cost(&folder, lines[arm]).seconds);
    let [ours, theirs] = [0, 1].map(|arm| median(rounds.iter().map(|round| round[arm])));
    let name = format!("check of 10,000 small files in {ours:.2} s, and kubectl in {theirs:.2} s; times as fast");
    goals.at_least(&name, median(rounds.iter().map(|round| round[1] / round[0])), 6.0);
}

pub fn huge(goals: &mut Goals) {
    let folder = filled(shapes::tiny_pods, 900_000);
    for format in ["json", "sarif", "text"] {
        let check = cost(&folder, &format!("{CHECK} -o {format}"));
        let name = format!("check of 100 MB as {format} in {:.0} s, peak MiB", check.seconds);
        goals.at_most(&name, check.peak_mebibytes, if format == "text" { 600.0 } else { 300.0 });
    }
}

pub fn large_index(goals: &mut Goals) {
    let served = filled(shapes::chart_repository, 400);
    let server = WebServer::start(served.path(""), "");
    let folder = Folder::new();
    let source = json!({"repoURL": server.url, "chart": "web", "targetRevision": "1.x"});
    folder.write("all.yaml", application("a", source).to_string());
    let plan = cost(&folder, "XDG_CACHE_HOME=$TMPDIR mirrorgate plan . --fetch --plain-http --out $TMPDIR/plan");
    assert_eq!(server.take_requests(), ["/index.yaml", "/web-1.0.0.tgz"]);
    let megabytes = served.read("index.yaml").len() / 1_000_000;
    let name = format!("plan --fetch with an index of {megabytes} MB in {:.1} s, peak MiB", plan.seconds);
    goals.at_most(&name, plan.peak_mebibytes, 150.0);
}
