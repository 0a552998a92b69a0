//! `--imageset`

use crate::support::objects::*;
use crate::support::*;

fn compare(objects: &[Value], mirror: Value) -> Output {
    let folder = Folder::new();
    let set = json!({"apiVersion": "mirror.openshift.io/v2alpha1", "kind": "ImageSetConfiguration", "mirror": mirror});
    check(&stream(objects), &["--imageset", &folder.write("set.yaml", set.to_string())])
}

fn images(names: &[&str]) -> Value {
    json!({"additionalImages": names.iter().map(|name| json!({"name": name})).collect::<Vec<_>>()})
}

#[test]
fn what_it_prints_is_ready_to_paste_and_then_enough() {
    let chart = |url: &str| application("a", json!({"repoURL": url, "chart": "web", "targetRevision": "1.2.3+b"}));
    let by_digest = format!("quay.io/a/b@{DIGEST}");
    let objects = [
        pod("p", &["redis", &by_digest]),
        subscription("nfd", "redhat-operators"),
        chart("oci://bob:pw@ghcr.io/a/web"),
        chart("https://bob:pw@charts.example#token"),
    ];
    let additions = documents(text(&compare(&objects, json!({})).exits(1).json()["imageset"]["additions"])).remove(0);
    let expected = json!({
        "operators": [{
            "catalog": "registry.redhat.io/redhat/redhat-operator-index:v4.22",
            "packages": [{"name": "nfd", "channels": [{"name": "stable"}]}],
        }],
        "helm": {"repositories": [{"name": "charts-example", "url": "https://charts.example", "charts": [{"name": "web", "version": "1.2.3+b"}]}]},
    });
    assert_eq!(
        additions["mirror"],
        with(expected, images(&["docker.io/library/redis:latest", "ghcr.io/a/web:1.2.3_b", &by_digest]))
    );
    assert_eq!(compare(&objects, additions["mirror"].clone()).exits(0).json()["imageset"]["additions"], "");
}

#[test]
fn another_tag_channel_or_spelling_does_not_count() {
    let problem =
        |object: Value, mirror| compare(&[object], mirror).exits(1).results().remove(0)["imageset"]["message"].take();
    let vault = "registry.connect.redhat.com/hashicorp/vault";
    assert_has(
        problem(pod("p", &[&format!("{vault}:2.1.2-ubi")]), images(&[&format!("{vault}:1.21.4-ubi")])),
        &["only", "1.21.4-ubi"],
    );
    assert_has(
        problem(pod("p", &["redis:7"]), images(&["docker.io/redis:7"])),
        &["lands at redis, not at library/redis"],
    );
    let catalog = "registry.redhat.io/redhat/redhat-operator-index:v4.22";
    let operators =
        json!({"operators": [{"catalog": catalog, "packages": [{"name": "s", "channels": [{"name": "fast"}]}]}]});
    assert_has(problem(subscription("s", "redhat-operators"), operators), &["channel stable of s"]);
    assert_has(problem(acm("a", "own"), images(&["quay.io/validatedpatterns/acm:0.2.0"])), &["only"]);
    compare(&[acm("a", "own")], images(&["quay.io/validatedpatterns/acm:0.1.27"])).exits(0);
}

#[test]
fn a_repository_without_a_tag_is_not_taken_for_an_image() {
    let helm = json!({"parameters": [{"name": "global.multiSourceRepoUrl", "value": "quay.io/validatedpatterns"}]});
    let report = compare(&[application("a", json!({"helm": helm}))], json!({})).exits(0).json();
    assert_eq!((&report["summary"]["uncovered"], &report["imageset"]["additions"]), (&json!(1), &json!("")));
}

#[test]
fn hosts_share_a_path_and_unlike_images_collide() {
    let collisions = |wanted, listed| {
        compare(&[pod("p", &[wanted])], images(&[listed])).exits(0).json()["imageset"]["collisions"].take()
    };
    assert_eq!(collisions("reg.kyverno.io/kyverno/x:1", "ghcr.io/kyverno/x:1"), json!([]));
    assert_has(collisions("quay.io/team/x:1", "docker.io/team/x:1"), &["docker.io/team/x and quay.io/team/x"]);
}

#[test]
fn a_chart_at_an_address_that_cannot_be_mirrored_is_not_passed_over() {
    let source = json!({"repoURL": "deploy@charts.example:a/b", "chart": "web", "targetRevision": "1.2.3"});
    let report = compare(&[application("a", source)], json!({})).json();
    assert_eq!(report["results"][0]["imageset"]["status"], "unknown");
    assert_eq!(report["imageset"]["additions"], "");
}
