//! Exit status 0 means that the command has looked, and what it prints holds no secret.

use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::objects::*;
use crate::support::*;

fn run(folder: &Folder, arguments: &[&str]) -> Output {
    let settings = ["--mirror", ROOT, "--cluster-version", "4.22"];
    execute(command().current_dir(folder.path("")).args(arguments).args(settings), b"")
}

#[test]
fn what_was_not_rendered_fails_unless_it_is_accepted() {
    let cases = [
        ("Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}"),
        ("pod.yaml", "kind: Pod\n{{ if .a }}\nspec: {}\n{{ end }}\n"),
        ("kustomization.yaml", "resources: [../elsewhere]"),
        ("kustomization.yaml", "resources: ['https://git.shop.svc/lib.git//base']"),
        ("kustomization.yaml", "helmCharts: [{name: web, repo: 'oci://quay.example:443/mirror/charts'}]"),
    ];
    for (name, content) in cases {
        let folder = Folder::new();
        folder.write(&format!("in/{name}"), content);
        folder.write("accept.yaml", "- {code: not-rendered, reason: checked elsewhere}");
        assert_has(run(&folder, &["check", "in"]).exits(1).out, &["was not looked at"]);
        assert_has(run(&folder, &["check", "in", "-ohtml"]).exits(1).out, &["<h1>Not fully checked</h1>"]);
        run(&folder, &["check", "in", "--accept", "accept.yaml"]).exits(0);
    }
    // That entry does not accept a URL that points outside.
    let folder = Folder::new();
    folder.write("in/kustomization.yaml", "resources: ['https://github.com/acme/lib//base']");
    for (entry, code) in [("code: not-rendered", 1), ("from: 'https://github.com/acme/*'", 0)] {
        folder.write("accept.yaml", format!("- {{{entry}, reason: checked elsewhere}}"));
        run(&folder, &["check", "in", "--accept", "accept.yaml"]).exits(code);
    }
}

#[test]
fn an_empty_pipe_passes_no_command() {
    let folder = Folder::new();
    folder.write("pod.yaml", pod("p", &["quay.io/a/b:1"]).to_string());
    folder.write("empty.yaml", "");
    let cases: [&[&str]; 9] = [
        &["rewrite", "-"],
        &["rewrite", "-", "pod.yaml", "--diff"],
        &["rewrite", "empty.yaml"],
        &["check", "-"],
        &["check", "--render", "-"],
        &["check", "pod.yaml", "--from", "-"],
        &["plan", "-", "pod.yaml", "--out", "out"],
        &["plan", "pod.yaml", "--out", "out", "--catalog", "redhat-operators=/dev/stdin"],
        &["function"],
    ];
    for arguments in cases {
        assert_has(run(&folder, arguments).exits(2).err, &["error: "]);
    }
    assert_has(run(&folder, &["rewrite", "-", "--allow-empty"]).exits(0).err, &["warning: -: it is empty"]);
}

#[test]
fn a_link_out_of_the_checkout_is_named_and_not_followed() {
    for is_checkout in [true, false] {
        let folder = Folder::new();
        let private = pod("private", &["quay.io/private/a:1"]).to_string();
        ["away/private.yaml", "repo/.git/private.yaml"].iter().for_each(|name| drop(folder.write(name, &private)));
        if !is_checkout {
            std::fs::rename(folder.path("repo/.git"), folder.path("git")).unwrap();
        }
        folder.write("repo/shared/pod.yaml", pod("shared", &["quay.io/shared/a:1"]).to_string());
        folder.write("repo/app/kustomization.yaml", "patches: [{path: door/private.yaml}]");
        let git = if is_checkout { "../.git" } else { "../../git" };
        let links =
            [("../../away", "door"), ("../../away/private.yaml", "file.yaml"), (git, "git"), ("../shared", "near")];
        links.iter().for_each(|(target, link)| symlink(target, folder.path(&format!("repo/app/{link}"))).unwrap());
        let given = if is_checkout { "repo/app" } else { "repo" };
        for command in [&["check", "-v"][..], &["rewrite", "--diff"]] {
            let output = run(&folder, &[command, &[given]].concat()).exits(1);
            let said = (output.out + &output.err).replace("door/private.yaml\n", "");
            assert_has(&said, &["app/door", "app/file.yaml", "app/git", "a link leads out", "quay.io/shared/a:1"]);
            assert!(!said.contains("private"), "{said}");
        }
        assert_has(run(&folder, &["check", given, "away"]).out, &["quay.io/private/a:1"]);
    }
}

#[test]
fn a_url_whose_path_is_its_password_is_masked() {
    let cases = [
        ("https://hooks.slack.com/services/T0/B0/hunter2", "https://hooks.slack.com/***"),
        ("https://discord.com/api/webhooks/1/hunter2?wait=true", "https://discord.com/***"),
        (
            "https://acme.webhook.office.com/webhookb2/hunter2@b/IncomingWebhook/c",
            "https://acme.webhook.office.com/***",
        ),
        ("https://api.telegram.org/bot1:hunter2/sendMessage", "https://api.telegram.org/***"),
        ("https://chat.example/hooks/hunter2", "https://chat.example/***"),
        ("https://up.example/ping/hunter2hunter2hunter2/fail", "https://up.example/ping/***/fail"),
        ("https://get.example/hooks/install.sh", "https://get.example/hooks/install.sh"),
        ("https://get.example/v1.2.3/tool-linux-amd64", "https://get.example/v1.2.3/tool-linux-amd64"),
    ];
    for ((url, shown), before) in cases.map(|case| (case, "")).into_iter().chain([(cases[0], "git pull && ")]) {
        let (folder, mut job) = (Folder::new(), pod("p", &["quay.io/a/b:1"]));
        job["spec"]["containers"][0]["command"] = json!(["sh", "-c", format!("{before}curl -d done {url}")]);
        folder.write("in/job.yaml", job.to_string());
        assert_eq!(run(&folder, &["check", "in", "-ojson"]).results().last().unwrap()["from"], shown);
        let plan = run(&folder, &["plan", "in", "--out", "out", "-ojson"]).exits(0);
        assert_eq!(plan.json()["byHand"][0]["from"], shown);
        assert!(!(plan.out + &folder.read("out/extras.sh")).contains("hunter2"));
    }
}

#[test]
fn a_diff_shows_no_secret_beside_its_change() {
    let pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - image: quay.io/a/b:1\n";
    for after in [
        "---\nstringData: {a: hunter2}\napiVersion: v1\nkind: Secret\n",
        "    args: [curl, 'https://hooks.slack.com/services/hunter2']\n",
    ] {
        let folder = Folder::new();
        folder.write("a.yaml", [pod, after].concat());
        let diff = run(&folder, &["rewrite", "a.yaml", "--diff"]).exits(0).out;
        assert!(diff.contains(ROOT) && !diff.contains("hunter2"), "{diff}");
    }
}

#[test]
fn the_output_of_a_login_program_is_not_repeated() {
    let folder = Folder::new();
    // The last one gives a token that has expired, and so is run again for a request.
    let expired = json!({"status": {"token": "a", "expirationTimestamp": "2000-01-01T00:00:00Z"}});
    let later = format!("echo >> runs; [ $(wc -l < runs) -lt 4 ] && echo '{expired}' && exit; echo hunter2; exit 3");
    for script in ["echo hunter2; echo hunter2 >&2; exit 3", "echo 'status: {token: hunter2, [}'", &later] {
        let exec = json!({"command": "/bin/sh", "args": ["-c", script], "interactiveMode": "Never"});
        let kubeconfig = json!({
            "clusters": [{"name": "a", "cluster": {"server": format!("http://127.0.0.1:{}", free_port())}}],
            "users": [{"name": "a", "user": {"exec": exec}}],
            "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        });
        folder.write("kubeconfig", kubeconfig.to_string());
        let output = run(&folder, &["audit", "--kubeconfig", "kubeconfig", "--all-contexts", "-ojson"]).exits(2);
        assert_has(&output.out, &["login program"]);
        assert!(!(output.out.clone() + &output.err).contains("hunter2"), "{}", output.out);
    }
}

#[test]
fn a_value_that_a_patch_tests_is_left() {
    let test = |path: &str, value: Value| json!([{"op": "test", "path": path, "value": value}]).to_string();
    let (source, target) =
        (test("/spec/source", json!("redhat-operators")), json!({"kind": "Subscription", "name": "a"}));
    let flux = json!({"path": "base", "patches": [{"target": target, "patch": source}]});
    let cases = [
        json!({"resources": ["../base"], "patches": [{"target": target, "patch": source}]}),
        json!({"resources": ["../base"], "patchesJson6902": [{"target": target, "path": "patch.json"}]}),
        json!({"patches": [{"target": target, "patch": test("/spec", json!({"source": "redhat-operators"}))}]}),
        object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "shop", "a", flux),
    ];
    for overlay in cases {
        let folder = Folder::new();
        folder.write(".git/HEAD", "");
        folder.write("base/kustomization.yaml", "resources: [a.yaml, b.yaml]");
        for name in ["a", "b"] {
            folder.write(&format!("base/{name}.yaml"), subscription(name, "redhat-operators").to_string());
        }
        folder.write("overlay/patch.json", &source);
        folder.write("overlay/kustomization.yaml", overlay.to_string());
        let said = run(&folder, &["rewrite", "base", "--in-place"]).exits(1).err;
        assert_has(said, &["left: base/a.yaml:1", "overlay/kustomization.yaml:1 tests this value"]);
        assert_eq!(["base/a.yaml", "base/b.yaml"].map(|name| folder.read(name).contains(RED_HAT)), [false, true]);
    }
}

#[test]
fn a_chart_and_its_lock_change_together_or_not_at_all() {
    let dependencies = "dependencies:\n- name: db\n  repository: oci://quay.io/acme\n  version: 1.0.0\n";
    let listed = r#"[{"name":"db","version":"1.0.0","repository":"oci://quay.io/acme"}]"#;
    let digest = aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, format!("[{listed},{listed}]").as_bytes());
    let digest: String = digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    for (read_only, code) in [("", 0), ("Chart.lock", 1), ("Chart.yaml", 2)] {
        let folder = Folder::new();
        folder.write("web/Chart.yaml", format!("apiVersion: v2\nname: web\nversion: 1.0.0\n{dependencies}"));
        folder.write("web/Chart.lock", format!("{dependencies}digest: sha256:{digest}\n"));
        if code != 0 {
            std::fs::set_permissions(folder.path(&format!("web/{read_only}")), PermissionsExt::from_mode(0o444))
                .unwrap();
        }
        let said = run(&folder, &["rewrite", "web", "--in-place"]).exits(code).err;
        assert_eq!(said.contains("read-only"), code != 0, "{said}");
        assert_eq!(["web/Chart.yaml", "web/Chart.lock"].map(|name| folder.read(name).contains(ROOT)), [code == 0; 2]);
    }
}

#[test]
fn files_are_reported_in_their_order_on_any_number_of_threads() {
    let folder = Folder::new();
    for index in 0..300 {
        let pod = pod(&format!("p{index}"), &[&format!("quay.io/a/b:{index}")]).to_string();
        let content = match index % 50 {
            1 => "a: [".into(),
            2 => "kind: Pod\n{{ if .a }}\nspec: {}\n{{ end }}\n".into(),
            3 => "a: 1".into(),
            4 => format!("{pod}\n#{}", " ".repeat(index * 5000)),
            _ => pod,
        };
        folder.write(&format!("in/{}/{index:03}.yaml", index / 100), content);
    }
    let [one, several] = ["1", "7"].map(|threads| {
        let mut check = command();
        check.env("RAYON_NUM_THREADS", threads).args(["check", &folder.path("in"), "-ojson", "--mirror", ROOT]);
        execute(&mut check, b"").exits(2)
    });
    assert_eq!((&one.out, &one.err), (&several.out, &several.err));
    let files = Vec::from_iter(several.results().iter().map(|row| text(&row["file"]).to_owned()));
    assert!(files.len() == 288 && files.is_sorted(), "{files:?}");
}

#[test]
fn a_plan_escapes_what_yaml_would_take_for_a_line_break_and_names_a_missing_program() {
    let folder = Folder::new();
    let spec = json!({"spec": {"name": "a\u{85}b\u{1b}", "channel": "c\u{2028}"}});
    let written = with(subscription("s", "redhat-operators"), spec).to_string();
    folder.write("in/s.yaml", written.replace('\u{85}', r"\u0085").replace('\u{2028}', r"\u2028"));
    run(&folder, &["plan", "in", "--out", "out"]);
    assert_has(folder.read("out/imageset.yaml"), &[r#""a\u0085b\u001b""#, r#""c\u2028""#]);
    for name in ["imageset.yaml", "config.yaml", "steps.md", "extras.sh"] {
        assert!(!folder.read(&format!("out/{name}")).contains(['\u{85}', '\u{1b}', '\u{2028}']), "{name}");
    }
    folder.write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}");
    let said = run(&folder, &["plan", "chart", "--out", "out"]).exits(2).err;
    assert!(said.contains("error: helm is not on the PATH") && !said.contains("--render"), "{said}");
}
