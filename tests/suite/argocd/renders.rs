//! What the real Argo CD renders, beside `check --render` and after extras.sh.

use std::collections::BTreeSet;
use std::process::Command;

use super::programs::*;
use super::samples::{Samples, write_repository};
use crate::plan::spellings::{SPELLINGS, carry_each_spelling};
use crate::support::objects::*;
use crate::support::registry::LOGIN;
use crate::support::*;

type Images = Result<BTreeSet<String>, String>;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Those of all the Applications that an object is or makes.
fn images_by_argo(argo: &ArgoCd, render: impl Fn(&str) -> Images, sample: &str, name: &str) -> Images {
    if !sample.contains("ApplicationSet") {
        return render(name);
    }
    let set = object("argoproj.io/v1alpha1", "ApplicationSet", "argocd", name, Value::Null);
    let outcome = || {
        let conditions = argo.cluster.get(&set)["status"]["conditions"].take();
        list(&conditions).iter().find(|condition| condition["type"] == "ResourcesUpToDate").cloned()
    };
    eventually("the set has been generated", || outcome().is_some());
    if let Some(failure) = outcome().filter(|condition| condition["status"] != "True") {
        return Err(text(&failure["message"]).into());
    }
    let mut images = BTreeSet::new();
    for made in argo.list("/apis/argoproj.io/v1alpha1/namespaces/argocd/applications") {
        if made["metadata"]["ownerReferences"][0]["name"] == name {
            images.extend(render(text(&made["metadata"]["name"]))?);
        }
    }
    Ok(images)
}

fn images_by_check(results: &[Value], name: &str) -> Images {
    let mut images = BTreeSet::new();
    for row in results.iter().filter(|row| text(&row["via"][0]).ends_with(&format!("/{name}.yaml"))) {
        if row["code"] == "not-rendered" {
            return Err(text(&row["message"]).into());
        }
        images.extend((row["kind"] == "Pod").then(|| text(&row["from"]).to_owned()));
    }
    Ok(images)
}

#[test]
#[ignore = "needs Argo CD; scripts/test runs it"]
fn check_has_the_images_that_argo_cd_renders_or_says_not_rendered() {
    with_no_route_out(|| {
        let (mut argo, git, folder) = (ArgoCd::without_syncing(), GitServer::start(), Folder::new());
        for release in ["v1.2.0", "v1.3", "v1.4.0-rc.1", "head"] {
            write_repository(&git.folder, release);
            git.commit("shop");
            execute(Command::new("git").args(["-C", &git.folder.path("shop"), "tag", release]), b"").exits(0);
        }
        let helm_in_kustomize = json!({"data": {"kustomize.buildOptions": "--enable-helm"}});
        argo.cluster
            .request("merge", "/api/v1/namespaces/argocd/configmaps/argocd-cm", Some(&helm_in_kustomize))
            .accepted();
        let mut samples = Samples { url: format!("{}/shop", git.url), state: setting("MIRRORGATE_TEST_SEED", 1) };
        let names = Vec::from_iter((0..setting("MIRRORGATE_TEST_SAMPLES", 40)).map(|number| format!("s{number}")));
        let texts = Vec::from_iter(names.iter().map(|name| samples.next(name)));
        for (name, sample) in names.iter().zip(&texts) {
            folder.write(&format!("in/{name}.yaml"), sample);
        }
        argo.cluster.kubectl(&["create", "--validate=false", "-f", &folder.path("in")], "").exits(0);
        let render = argo.renderer();
        let mut check = command();
        check
            .env("PATH", std::env::var("PATH").unwrap())
            .env("HOME", folder.path(""))
            .arg("check")
            .arg(folder.path("in"));
        let results = execute(check.args(["--render", "--fetch", "--mirror", ROOT, "-ojson"]), b"").results();

        let (mut agreed, mut refused_by_both, mut faults) = (0, 0, Vec::new());
        for (name, sample) in names.iter().zip(&texts) {
            match (images_by_argo(&argo, &render, sample, name), images_by_check(&results, name)) {
                (Ok(real), Ok(ours)) if real == ours => agreed += 1,
                (Err(_), Err(_)) => refused_by_both += 1,
                (Ok(_), Err(cause)) => eprintln!("only check refuses {name}: {cause}"),
                (real, ours) => faults.push(format!(
                    "{}\nArgo CD: {real:?}\ncheck: {ours:?}",
                    sample.split_whitespace().collect::<String>()
                )),
            }
        }
        eprintln!("of {}, {agreed} agree, and both refuse {refused_by_both}", names.len());
        assert!(faults.is_empty(), "{}", faults.join("\n\n"));
        assert!(agreed * 2 > names.len(), "only {agreed} were rendered by both");
    });
}

#[test]
#[ignore = "needs Argo CD; scripts/test runs it"]
fn a_chart_resolves_inside_as_outside_however_its_version_is_spelled() {
    with_no_route_out(|| {
        let (mut argo, carried) = (ArgoCd::without_syncing(), carry_each_spelling());
        argo.folder.write("tls/localhost", &carried.pki.ca);
        let (username, password) = LOGIN.split_once(':').unwrap();
        let settings = json!({"type": "helm", "url": carried.mirror, "enableOCI": "true", "username": username, "password": password});
        let secret = with(object("v1", "Secret", "argocd", "mirror", Value::Null), json!({"stringData": settings}));
        argo.cluster.put(&labelled(secret, "argocd.argoproj.io/secret-type", "repository"));
        for (name, _, asked) in SPELLINGS {
            for (side, url) in [("outside", &carried.outside.url), ("inside", &carried.mirror)] {
                let source = json!({"repoURL": url, "chart": name, "targetRevision": asked});
                argo.cluster.put(&within("argocd", application(&format!("{name}-{side}"), source)));
            }
        }
        let render = argo.renderer();
        for (name, version, _) in SPELLINGS {
            let expected = Ok([format!("quay.io/acme/{name}:{}", version.replace('+', "_"))].into());
            assert_eq!(
                [render(&format!("{name}-outside")), render(&format!("{name}-inside"))],
                [expected.clone(), expected]
            );
        }
    });
}
