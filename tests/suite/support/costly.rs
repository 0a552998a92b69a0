//! The most costly reviews that are known, each at any size. The tests check their answers, and a benchmark their cost.

use super::objects::*;
use super::{ROOT, Value, json, review, under, update, with};

/// What an API server accepts of one object.
pub const MAX_OBJECT_BYTES: usize = 3 << 20;
const IMAGE: &str = "quay.io/a/b:1";

pub struct Costly {
    pub name: &'static str,
    /// A larger number gives a more costly review.
    pub review: fn(usize) -> Value,
}

pub fn config() -> Value {
    let rule = |index| json!({"source": format!("https://github.com/team-{index}"), "mirror": format!("https://git.corp.example/{index}")});
    let reachable = Vec::from_iter((0..20).map(|index| format!("*.site-{index}.example")));
    let mut fields =
        Vec::from_iter((0..98).map(|index| json!({"path": format!("spec.items[*].image{index}"), "holds": "image"})));
    fields.push(json!({"path": "spec.catalogs.*", "holds": "catalog", "beside": {"package": "package"}}));
    fields.push(json!({"path": "spec.selectors.*", "holds": "catalogSelector", "beside": {"package": "package"}}));
    let kind = json!({"key": "runs", "group": "a.example", "kind": "Run", "plural": "runs", "immutable": true, "fields": fields});
    json!({"mirror": ROOT, "repositories": Vec::from_iter((0..50).map(rule)), "reachable": reachable, "kinds": [kind]})
}

/// Beside the catalogs, a project of 1,000 globs and one with a glob of 100 kB. And a tenant's signature policies.
pub fn facts() -> Vec<Value> {
    let globs = Vec::from_iter((0..1000).map(|index| format!("*{index}*/**/*")));
    let mut facts = Vec::from_iter((1..=22).map(red_hat_catalog));
    facts.push(project("many", &Vec::from_iter(globs.iter().map(String::as_str))));
    facts.push(project("long", &[&"*a".repeat(50_000)]));
    let rules = json!([{"verifyImages": [{"imageReferences": vec!["*z*z*"; 130]}]}]);
    facts.push(object("kyverno.io/v1", "Policy", "verified", "a", json!({"rules": rules})));
    let resources = vec![json!({"pattern": "(.*){90}z"}); 1000];
    facts.push(object("tekton.dev/v1alpha1", "VerificationPolicy", "verified", "a", json!({"resources": resources})));
    facts
}

impl Costly {
    /// Within a tenth of the largest that an API server would pass on.
    pub fn largest(&self) -> usize {
        let bytes = |size| (self.review)(size)["request"]["object"].to_string().len();
        let (small, large) = (bytes(100), bytes(200));
        (MAX_OBJECT_BYTES - small) * 100 / (large - small) * 9 / 10
    }
}

fn chart(helm: Value) -> Value {
    let mut source = json!({"repoURL": "quay.io/validatedpatterns", "chart": "acm", "targetRevision": "1.0.0"});
    source["helm"] = helm;
    source
}

fn with_sources(sources: Vec<Value>) -> Value {
    with(application("a", Value::Null), under("spec", under("sources", sources)))
}

fn with_helm(helm: Value) -> Value {
    with_sources(vec![chart(helm)])
}

/// Spread over as many sources as it takes to keep each text below the limit of Helm values.
fn with_values(count: usize, [start, end]: [&str; 2], item: impl Fn(usize) -> String) -> Value {
    let (items, start) = (Vec::from_iter((0..count).map(&item)), format!("image: {IMAGE}\n{start}"));
    let texts = items.chunks(250_000 / item(count).len()).map(|items| [&start, &items.concat(), end].concat());
    with_sources(texts.map(|text| chart(json!({"values": text}))).collect())
}

fn with_json_values(count: usize, [start, end]: [&str; 2], item: &str) -> Value {
    let items = vec![item; count];
    with_sources(
        items.chunks(80_000).map(|items| chart(json!({"values": ([start, &items.concat(), end].concat())}))).collect(),
    )
}

fn aliases(count: usize, first: &str, levels: usize) -> Value {
    let level = |level: usize| format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 10].join(","));
    let values = format!("a0: &a0 {first}\n{}", String::from_iter((1..=levels).map(level)));
    review(&with_sources(vec![chart(under("values", values)); count]))
}

fn keyed(count: usize, suffix: &str, value: Value) -> Value {
    Value::Object((0..count).map(|index| (format!("{index:06}{suffix}"), value.clone())).collect())
}

fn resent(object: Value) -> Value {
    update(&object, &object)
}

fn nested(levels: usize, inner: Value) -> Value {
    (0..levels).fold(inner, |inner, _| under("a", inner))
}

fn in_project(name: &str, count: usize) -> Value {
    review(&with(with_sources(vec![chart(Value::Null); count]), json!({"spec": {"project": name}})))
}

fn task_run(task: Value) -> Value {
    object("tekton.dev/v1", "TaskRun", "default", "a", under("taskSpec", task))
}

/// Of the kind that `config` declares.
fn declared(spec: Value) -> Value {
    object("a.example/v1", "Run", "default", "r", spec)
}

fn beside_a_long_package(map: &str, count: usize, value: Value) -> Value {
    review(&declared(json!({map: with(keyed(count, "", value), json!({"package": "a".repeat(200_000)}))})))
}

pub const ALL: &[Costly] = &[
    Costly { name: "containers", review: |count| review(&pod("p", &vec![IMAGE; count])) },
    Costly {
        name: "containers under a tenant's globs",
        review: |count| review(&within("verified", pod("p", &vec![IMAGE; count]))),
    },
    Costly {
        name: "bundles under a tenant's regular expressions",
        review: |count| {
            let spec =
                json!({"params": [{"name": "bundle", "value": IMAGE}, {"name": "a", "value": "a".repeat(count)}]});
            let request = object("resolution.tekton.dev/v1beta1", "ResolutionRequest", "verified", "a", spec);
            review(&labelled(request, "resolution.tekton.dev/type", "bundles"))
        },
    },
    Costly {
        name: "deep credentials",
        review: |count| {
            let values = with(keyed(count, "token", json!("a")), json!({"url": "https://github.com/team-1/a"}));
            review(&with_helm(under("valuesObject", nested(60, values))))
        },
    },
    Costly { name: "invalid images", review: |count| review(&pod("p", &vec![" "; count])) },
    Costly {
        name: "labels",
        review: |count| resent(with(pod("p", &[IMAGE]), json!({"metadata": {"labels": keyed(count, "", json!(""))}}))),
    },
    Costly {
        name: "a long image, kept in many containers",
        review: |count| {
            let long = format!("quay.io/{}/b:1", "a".repeat(200_000));
            let original = json!({"containers/c0": {"from": IMAGE, "to": long}}).to_string();
            let containers = vec![json!({"name": "c0", "image": IMAGE}); count];
            let stored = annotated(pod("p", &[&long]), "mirrorgate.io/original", &original);
            update(&stored, &with(pod("p", &[]), json!({"spec": {"containers": containers}})))
        },
    },
    Costly {
        name: "escapes in an annotation",
        review: |count| resent(annotated(acm("a", ""), "a", &"\"".repeat(count))),
    },
    Costly {
        name: "escapes far apart",
        review: |count| resent(annotated(acm("a", ""), "a", &"\"seventeen letters".repeat(count))),
    },
    Costly {
        name: "a full original annotation",
        review: |count| {
            let original = keyed(7000, "", json!({"from": "a", "to": "b"})).to_string();
            let sent = annotated(pod("p", &vec![IMAGE; count]), "mirrorgate.io/original", &original);
            update(&with(sent.clone(), json!({"spec": {"containers": []}})), &sent)
        },
    },
    Costly {
        name: "an annotation beside many field owners",
        review: |count| {
            let entry = |index| (format!("/spec/sources/{index}/repoURL"), json!({"from": "a", "to": "b"}));
            let original = Value::from_iter((0..2000).map(entry)).to_string();
            let sent =
                annotated(with_sources(vec![json!({"repoURL": "b"}); 2000]), "mirrorgate.io/original", &original);
            let owners = vec![json!({"fieldsV1": {"f:spec": {"f:sources": {}}}}); count];
            resent(with(sent, json!({"metadata": {"managedFields": owners}})))
        },
    },
    Costly {
        name: "parameters of a rolling set",
        review: |count| {
            let parameters =
                Vec::from_iter((0..500).map(|index| json!({"name": "image", "value": format!("{{{{p{index}}}}}")})));
            let spec = json!({
                "strategy": {"type": "RollingSync"}, "template": with_helm(json!({"parameters": parameters})),
                "generators": [{"list": {"elements": vec![json!({"p1": IMAGE}); count]}}],
            });
            review(&object("argoproj.io/v1alpha1", "ApplicationSet", "default", "a", spec))
        },
    },
    Costly { name: "aliases of numbers", review: |count| aliases(count, "[1,2,3,4,5]", 2) },
    Costly { name: "aliases of images", review: |count| aliases(count, &format!("{{image: {IMAGE}}}"), 2) },
    Costly { name: "aliases, four levels deep", review: |count| aliases(count, &format!("{{image: {IMAGE}}}"), 4) },
    Costly {
        name: "values: a flow list",
        review: |count| review(&with_values(count, ["l:\n- [", "]"], |_| "a,".into())),
    },
    Costly {
        name: "values: flow maps",
        review: |count| review(&with_values(count, ["l:\n- [", "]"], |_| "?,".into())),
    },
    Costly { name: "values: empty lines", review: |count| resent(with_values(count, ["", ""], |_| "\n".into())) },
    Costly {
        name: "values: a block of text",
        review: |count| resent(with_values(count, ["t: |\n", ""], |_| " a\n".into())),
    },
    Costly { name: "values: documents", review: |count| resent(with_values(count, ["", ""], |_| "---\n".into())) },
    Costly { name: "values: a stream of JSON", review: |count| resent(with_json_values(count, ["", ""], "{}")) },
    Costly {
        name: "values: a JSON list",
        review: |count| resent(with_json_values(count, [r#"{"l":[["#, "1]]}"], "[],")),
    },
    Costly {
        name: "values: keys",
        review: |count| resent(with_values(count, ["", ""], |index| format!("k{index:06}: v\n"))),
    },
    Costly {
        name: "values: images",
        review: |count| review(&with_values(count, ["", ""], |index| format!("k{index:06}image: {IMAGE}\n"))),
    },
    Costly {
        name: "short values texts",
        review: |count| resent(with_sources(vec![json!({"helm": {"values": "a"}}); count])),
    },
    Costly { name: "empty sources", review: |count| resent(with_sources(vec![json!({}); count])) },
    Costly {
        name: "images below a long key",
        review: |count| {
            review(&with_helm(json!({"valuesObject": {"k".repeat(20_000): vec![json!({"image": IMAGE}); count]}})))
        },
    },
    Costly {
        name: "images below a key of control characters",
        review: |count| {
            review(&with_helm(json!({"valuesObject": {"\u{1}".repeat(500): vec![json!({"image": IMAGE}); count]}})))
        },
    },
    Costly {
        name: "images below a key of slashes",
        review: |count| {
            resent(with_helm(json!({"valuesObject": {"k/".repeat(900): vec![json!({"image": IMAGE}); count]}})))
        },
    },
    Costly {
        name: "images in one map",
        review: |count| resent(with_helm(under("valuesObject", keyed(count, "image", json!(IMAGE))))),
    },
    Costly {
        name: "images, each deep down",
        review: |count| review(&with_helm(under("valuesObject", vec![nested(40, json!({"image": IMAGE})); count]))),
    },
    Costly {
        name: "nested maps",
        review: |count| review(&with_helm(under("valuesObject", vec![nested(40, json!(1)); count]))),
    },
    Costly { name: "numbers", review: |count| review(&with_helm(json!({"valuesObject": {"l": vec![1.5; count]}}))) },
    Costly {
        name: "catalogs in values",
        review: |count| resent(with_helm(under("valuesObject", keyed(count, "source", json!("redhat-operators"))))),
    },
    Costly { name: "URLs in values", review: |count| review(&with_helm(under("valuesObject", vec!["a.b/c"; count]))) },
    Costly {
        name: "kustomize images",
        review: |count| review(&application("a", json!({"kustomize": {"images": vec![IMAGE; count]}}))),
    },
    Costly {
        name: "a long URL",
        review: |count| {
            review(&application("a", json!({"repoURL": format!("https://github.com/team-1{}", "/a@".repeat(count))})))
        },
    },
    Costly { name: "sources against 1,000 globs", review: |count| in_project("many", count) },
    Costly { name: "sources against a long glob", review: |count| in_project("long", count) },
    Costly {
        name: "a project's wildcards",
        review: |count| review(&project("p", &vec!["https://github.com/**"; count])),
    },
    Costly {
        name: "a project's long wildcard",
        review: |count| review(&project("p", &[&format!("https://github.com/{}*", "*?".repeat(count))])),
    },
    Costly {
        name: "generators",
        review: |count| {
            let generators = vec![json!({"git": {"repoURL": "https://github.com/team-1/a"}}); count];
            review(&object("argoproj.io/v1alpha1", "ApplicationSet", "default", "a", under("generators", generators)))
        },
    },
    Costly {
        name: "an extension's catalogs",
        review: |count| {
            let names = Vec::from_iter((0..count).map(|index| format!("c{index:06}")));
            let choice = json!({"key": "olm.operatorframework.io/metadata.name", "operator": "In", "values": names});
            resent(extension("e", json!({"matchExpressions": [choice]})))
        },
    },
    Costly {
        name: "a long package name",
        review: |count| {
            review(&with(subscription("s", "redhat-operators"), json!({"spec": {"name": "a".repeat(count)}})))
        },
    },
    Costly {
        name: "Tekton's steps",
        review: |count| resent(task_run(under("steps", vec![json!({"image": IMAGE}); count]))),
    },
    Costly {
        name: "Tekton's resolver parameters",
        review: |count| {
            let mut params = vec![json!({"name": "bundle", "value": IMAGE}); count];
            params.insert(0, json!({"name": "secret", "value": "a"}));
            let request =
                object("resolution.tekton.dev/v1beta1", "ResolutionRequest", "default", "a", under("params", params));
            resent(labelled(request, "resolution.tekton.dev/type", "bundles"))
        },
    },
    Costly {
        name: "a Revision's long images",
        review: |count| {
            let containers = vec![json!({"image": "a".repeat(1000)}); count];
            review(&object("serving.knative.dev/v1", "Revision", "default", "a", under("containers", containers)))
        },
    },
    Costly {
        name: "a HelmRelease's values",
        review: |count| {
            let values = vec![json!({"image": IMAGE, "source": "redhat-operators"}); count];
            resent(object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "default", "a", json!({"values": {"a": values}})))
        },
    },
    Costly {
        name: "a HelmRelease's URLs in one map",
        review: |count| {
            let values = keyed(count, "", json!("https://github.com/team-1/a"));
            resent(object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "default", "a", under("values", values)))
        },
    },
    Costly {
        name: "a declared kind: images",
        review: |count| resent(declared(under("items", vec![json!({"image0": IMAGE}); count]))),
    },
    Costly {
        name: "a declared kind: 98 fields that are missing",
        review: |count| review(&declared(under("items", vec![keyed(40, "", json!(0)); count]))),
    },
    Costly {
        name: "a declared kind: catalogs",
        review: |count| beside_a_long_package("catalogs", count, json!("own")),
    },
    Costly { name: "a declared kind: selectors", review: |count| beside_a_long_package("selectors", count, json!({})) },
];
