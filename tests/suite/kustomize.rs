//! A render after `rewrite` is the render before, with only the mapping applied. The real kustomize judges.

mod function;

use std::cell::Cell;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::objects::*;
use crate::support::*;

/// Files by their paths.
type Tree = Vec<(&'static str, Value)>;

fn written(tree: &Tree) -> Folder {
    let folder = Folder::new();
    for (path, content) in tree {
        folder.write(path, content.as_str().map_or_else(|| serde_saphyr::to_string(content).unwrap(), str::to_owned));
    }
    folder
}

fn rewrite(folder: &Folder, paths: &[&str]) -> Output {
    execute(command().current_dir(folder.path("")).args(["rewrite", "--mirror", ROOT, "-i"]).args(paths), b"")
}

fn kustomize(folder: &Folder, path: &str, args: &[&str]) -> String {
    execute(Command::new("kustomize").current_dir(folder.path(path)).args(args), b"").exits(0).out
}

fn argo(path: &str, images: &[&str]) -> Value {
    application("a", json!({"repoURL": "https://git.svc/a", "path": path, "kustomize": {"images": images}}))
}

fn flux(path: &str, images: Value) -> Value {
    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "flux", "f", json!({"path": path, "images": images}))
}

/// After the file of a Flux Kustomization: it is read by a Flux that merges two pins of one name.
const BY_NEWER_FLUX: &str = " by a newer Flux";

/// As fluxcd/pkg's kustomize_generator.go has it.
fn merged_by_flux(existing: &Value, pin: &Value) -> Value {
    let mut merged = existing.clone();
    if !pin["newName"].is_null() {
        merged["newName"] = pin["newName"].clone();
    }
    if !pin["newTag"].is_null() || !pin["digest"].is_null() {
        merged = with(merged, json!({"newTag": pin["newTag"], "digest": pin["digest"]}));
    }
    merged
}

/// `target` is a folder, or the file of an Application or a Flux Kustomization, which edit a kustomization first.
fn render(folder: &Folder, target: &str) -> Value {
    let does_merge = target.ends_with(BY_NEWER_FLUX);
    let target = target.trim_end_matches(BY_NEWER_FLUX);
    if !target.ends_with(".yaml") {
        return documents(&kustomize(folder, target, &["build"])).into();
    }
    let spec = documents(&folder.read(target))[0]["spec"].take();
    let path = spec["path"].as_str().unwrap_or(text(&spec["source"]["path"]));
    let file = format!("{path}/kustomization.yaml");
    let original = folder.read(&file);
    let mut edited = documents(&original).remove(0);
    let mut pins = list(&edited["images"]).to_vec();
    for pin in list(&spec["images"]) {
        match pins.iter_mut().find(|existing| existing["name"] == pin["name"]) {
            Some(existing) if does_merge => *existing = merged_by_flux(existing, pin),
            Some(existing) => *existing = pin.clone(),
            None => pins.push(pin.clone()),
        }
    }
    edited["images"] = pins.into();
    folder.write(&file, edited.to_string());
    let entries: Vec<&str> = list(&spec["source"]["kustomize"]["images"]).iter().map(text).collect();
    if !entries.is_empty() {
        kustomize(folder, path, &[&["edit", "set", "image"], &entries[..]].concat());
    }
    let rendered = render(folder, path);
    folder.write(&file, original);
    rendered
}

/// oc-mirror's layout, written out here so that it does not rest on the code under test.
fn mapped(image: &str) -> String {
    match image.split_once('/') {
        _ if image.starts_with(ROOT) => image.into(),
        Some((_host, path)) => mirrored(path),
        None => mirrored(&format!("library/{image}")),
    }
}

/// Fails if the renders differ in anything but mapped images. Returns the images that still point outside.
#[track_caller]
fn unmapped(before: &Value, after: &Value) -> Vec<String> {
    match (before, after) {
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            let is_outside = |image: &Value| {
                assert!(
                    *image == old["image"] || *image == mapped(text(&old["image"])),
                    "{} became {image}",
                    old["image"]
                );
                !text(image).starts_with(ROOT)
            };
            let others =
                old.iter().filter(|(key, _)| *key != "image").flat_map(|(key, value)| unmapped(value, &new[key]));
            others.chain(new.get("image").filter(|image| is_outside(image)).map(|image| text(image).into())).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).flat_map(|(old, new)| unmapped(old, new)).collect()
        }
        _ => {
            assert_eq!(before, after);
            Vec::new()
        }
    }
}

/// Rewrites `paths`, and compares the renders of `deployed` and of the folder `base`.
#[track_caller]
fn rewritten_safely(tree: &Tree, paths: &[&str], deployed: &[&str]) -> (Output, usize) {
    let folder = written(tree);
    let renders =
        || (render(&folder, "base"), deployed.iter().map(|target| render(&folder, target)).collect::<Value>());
    let (before, output, after) = (renders(), rewrite(&folder, paths), renders());
    unmapped(&before.0, &after.0);
    let outside = unmapped(&before.1, &after.1);
    assert!(output.code < 2 && (outside.is_empty() || output.code == 1), "{}", output.err);
    // A pin that is a pattern is reported once, with one of the names that it matches.
    let is_one_by_one = paths == ["."] && !tree.iter().any(|(_, content)| content["images"][0]["name"] == ".*");
    for image in outside.iter().filter(|_| is_one_by_one) {
        let last_word = image.split([':', '@']).next().unwrap().rsplit('/').next().unwrap();
        let is_named = |line: &str| line.starts_with("left: ") && line.split(": ").nth(2).unwrap().contains(last_word);
        assert!(output.err.lines().any(is_named), "{image} is not reported in:\n{}", output.err);
    }
    assert_has(rewrite(&folder, paths).err, &["0 references in 0 files"]);
    (output, outside.len())
}

const NAMES: [&str; 5] =
    ["web", "quay.io/acme/api", "ghcr.io/acme/api", "ghcr.io/acme/web", "quay.example:443/mirror/acme/api"];

fn image() -> impl Strategy<Value = String> {
    (select(&NAMES[..]), select(vec![String::new(), ":1".into(), format!("@{DIGEST}")]))
        .prop_map(|(name, suffix)| format!("{name}{suffix}"))
}

/// Each tag is all but unique, so that a pin which stops matching shows.
fn pins() -> impl Strategy<Value = Value> {
    let name = prop_oneof![8 => select(&NAMES[..]), 1 => select(vec![".*/api", "web:1"])];
    let pin = (name, prop::option::of(select(&NAMES[..])), 0..10, 2..999).prop_map(|(name, new_name, version, tag)| {
        let version = match version {
            0 => json!({}),
            1 => json!({"digest": DIGEST}),
            _ => json!({"newTag": format!("v{tag}")}),
        };
        with(version, json!({"name": name, "newName": new_name}))
    });
    prop::collection::vec(pin, 0..3).prop_map(Value::from)
}

fn argo_entries() -> impl Strategy<Value = Vec<String>> {
    let entry = (select(&NAMES[..]), prop::option::of(prop_oneof![Just("*"), select(&NAMES[..])]), 2..999);
    let entry = entry.prop_map(|(name, new_name, tag)| {
        format!("{name}{}:v{tag}", new_name.map_or(String::new(), |new| format!("={new}")))
    });
    prop::collection::vec(entry, 0..3)
}

fn trees() -> impl Strategy<Value = Tree> {
    (prop::array::uniform4(image()), prop::array::uniform5(pins()), argo_entries(), 0..4).prop_map(
        |(images, pins, entries, patch)| {
            let [base, component, prod, stage, of_flux] = pins;
            let set_image =
                json!([{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": images[3]}]);
            let patches = match patch {
                0 => json!([{"path": "patch.yaml"}]),
                1 => json!([{"target": {"name": "one"}, "patch": set_image.to_string()}]),
                _ => json!([]),
            };
            vec![
                ("base/one.yaml", deployment("one", &[&images[0], &images[1]])),
                ("base/two.yaml", deployment("two", &[&images[2]])),
                ("base/kustomization.yaml", json!({"resources": ["one.yaml", "two.yaml"], "images": base})),
                (
                    "part/kustomization.yaml",
                    json!({"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component", "images": component}),
                ),
                (
                    "prod/kustomization.yaml",
                    json!({"resources": ["../base"], "components": ["../part"], "images": prod, "patches": patches}),
                ),
                ("prod/patch.yaml", deployment("one", &[&images[3]])),
                ("stage/kustomization.yaml", json!({"resources": ["../base"], "images": stage})),
                ("apps/argo.yaml", argo("stage", &Vec::from_iter(entries.iter().map(String::as_str)))),
                ("apps/flux.yaml", flux("./stage", of_flux)),
            ]
        },
    )
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_render_after_rewrite_differs_only_by_the_mapping() {
    let (left_outside, with_kept_names) = (Cell::new(0), Cell::new(0));
    let holds = |tree: Tree| {
        let deployed = ["prod", "apps/argo.yaml", "apps/flux.yaml", &format!("apps/flux.yaml{BY_NEWER_FLUX}")];
        let (output, outside) = rewritten_safely(&tree, &["."], &deployed);
        left_outside.set(left_outside.get() + outside);
        with_kept_names.set(with_kept_names.get() + u32::from(output.err.contains("matches on this name")));
        Ok(())
    };
    runner(60).run(&trees(), holds).unwrap();
    // Leaving everything would be safe too. These trees are full of conflicts, yet most of their 12 images are mapped.
    assert!(left_outside.get() < 60 * 12 / 2 && with_kept_names.get() > 30, "{left_outside:?} {with_kept_names:?}");
}

fn with_base(more: Tree) -> Tree {
    let base = vec![
        ("base/api.yaml", deployment("api", &["quay.io/acme/api:1.0.0"])),
        ("base/web.yaml", deployment("web", &["storefront"])),
        ("base/kustomization.yaml", json!({"resources": ["api.yaml", "web.yaml"]})),
    ];
    [base, more].concat()
}

fn overlay(settings: Value) -> (&'static str, Value) {
    ("prod/kustomization.yaml", with(json!({"resources": ["../base"]}), settings))
}

fn production_pins() -> Value {
    json!([{"name": "storefront", "newName": "ghcr.io/acme/storefront", "newTag": "3.4.1"}, {"name": "quay.io/acme/api", "newTag": "2.7.0"}])
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn the_mirrors_name_goes_to_whatever_names_the_image_last() {
    let pinned_base =
        ("base/kustomization.yaml", json!({"resources": ["api.yaml", "web.yaml"], "images": production_pins()}));
    let as_typed = "bases: [../base]\r\nImages:\r\n- name: quay.io/acme/api # pinned\r\n  newtag: '2.7'\r\n- {name: storefront, newname: ghcr.io/a/b}\r\n";
    for (more, deployed) in [
        (vec![overlay(json!({"images": production_pins()}))], "prod"),
        (vec![("prod/kustomization.yaml", json!(as_typed))], "prod"),
        (vec![("app.yaml", argo("base", &["quay.io/acme/api:2.7.0"]))], "app.yaml"),
        (vec![pinned_base, ("app.yaml", argo("base", &["storefront=*:3.5.0", "quay.io/acme/api=*:3"]))], "app.yaml"),
        (vec![("flux.yaml", flux("./base", production_pins()))], "flux.yaml"),
    ] {
        let (output, outside) = rewritten_safely(&with_base(more), &["."], &[deployed]);
        assert_eq!(outside, 0, "{}", output.err);
        assert_has(output.exits(0).err, &["kept: ./base/api.yaml:", "matches on this name"]);
    }
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn what_cannot_be_assured_is_left_with_the_reason() {
    let (api, image) = (json!({"kind": "Deployment", "name": "api"}), "/spec/template/spec/containers/0/image");
    let patch = |operations: Value| json!({"patches": [{"target": api, "patch": operations.to_string()}]});
    let set_tag = json!({"select": api, "fieldPaths": ["spec.template.spec.containers.0.image"], "options": {"delimiter": ":", "index": 1}});
    let transformer = json!({"apiVersion": "builtin", "kind": "ImageTagTransformer", "metadata": {"name": "t"}, "imageTag": production_pins()[1]});
    for (settings, reason) in [
        (json!({"replacements": [{"source": api, "targets": [set_tag]}]}), "reads or changes images"),
        (json!({"transformers": [transformer.to_string()]}), "may match on images"),
        (
            patch(json!([{"op": "test", "path": image, "value": "quay.io/acme/api:1.0.0"}])),
            "depends on an image's name",
        ),
        (
            patch(json!([{"op": "add", "path": format!("{image}PullPolicy"), "value": "Never"}])),
            "depends on an image's name",
        ),
        (json!({"images": [{"name": "quay.io/acme/api", "tagSuffix": "-fips"}]}), "tagSuffix"),
        (json!({"images": [{"name": mirrored("acme/api"), "newTag": "9"}]}), "would match on the mirror's name"),
        (json!({"images": [{"name": "storefront", "newName": "ghcr.io/a/b:1"}]}), "more than a name"),
        (json!({"images": [{"name": ".*", "newTag": "9"}]}), "different names"),
    ] {
        let said = rewritten_safely(&with_base(vec![overlay(settings)]), &["."], &["prod"]).0.exits(1).err;
        assert!(!said.contains("by hand"), "harmful advice in {said}");
        assert_has(said, &[reason]);
    }
    let unpinned = ("dev/kustomization.yaml", json!({"resources": ["../base"]}));
    let (output, outside) = rewritten_safely(
        &with_base(vec![overlay(json!({"images": production_pins()})), unpinned]),
        &["."],
        &["prod", "dev"],
    );
    assert_eq!(outside, 2);
    assert_has(output.err, &["left: ./base/api.yaml:", "for dev/, give the image the newName"]);
}

#[test]
#[ignore = "needs kustomize; scripts/test runs it"]
fn a_pin_outside_the_given_paths_still_counts() {
    let beside = with_base(vec![overlay(json!({"images": production_pins()}))]);
    for paths in [&["base"][..], &["base/api.yaml"]] {
        assert_has(rewritten_safely(&beside, paths, &["prod"]).0.err, &["give rewrite prod/kustomization.yaml too"]);
    }
    assert_eq!(rewritten_safely(&beside, &["prod/kustomization.yaml"], &["prod"]).1, 0);

    let far = json!({"resources": ["../../apps/shop/base"], "images": production_pins()});
    let in_checkout = vec![
        (".git/HEAD", json!("")),
        ("apps/shop/base/api.yaml", deployment("api", &["quay.io/acme/api:1.0.0"])),
        ("apps/shop/base/kustomization.yaml", json!({"resources": ["api.yaml"]})),
        ("apps/other/api.yaml", deployment("api", &["quay.io/acme/api:1.0.0"])),
        ("clusters/prod/kustomization.yaml", far),
    ];
    let outside_git = written(&in_checkout[1..].to_vec());
    assert_has(
        rewrite(&outside_git, &["apps"]).exits(1).err,
        &["clusters/prod/kustomization.yaml:", "is in no Git checkout"],
    );
    let checkout = written(&in_checkout);
    assert_has(
        rewrite(&checkout, &["apps"]).exits(1).err,
        &["clusters/prod/kustomization.yaml:", "1 reference in 1 file"],
    );
    assert!(
        checkout.read("apps/other/api.yaml").contains(ROOT) && !checkout.read("apps/shop/base/api.yaml").contains(ROOT)
    );
}

#[test]
fn a_pin_that_cannot_be_followed_holds_every_image_of_its_name() {
    let template = "kind: Application\nspec:\n  source:\n    {{- if .Values.pin }}\n    kustomize:\n      images:\n      - quay.io/acme/api:{{ .Values.tag }}\n";
    let updated =
        annotated(argo("base", &[]), "argocd-image-updater.argoproj.io/image-list", "api=quay.io/acme/api:2.x");
    let remote = json!({"resources": ["https://git.example/deploy//base?ref=v1"], "images": [production_pins()[1]]});
    let release = json!({"spec": {"postRenderers": [{"kustomize": {"images": [production_pins()[1]]}}]}});
    let add_pins = json!([{"op": "add", "path": "/spec/images", "value": [production_pins()[1]]}]);
    let updater = object(
        "argocd-image-updater.argoproj.io/v1alpha1",
        "ImageUpdater",
        "a",
        "a",
        json!({"applicationRefs": [{"images": [{"imageName": "quay.io/acme/api:2.x"}]}]}),
    );
    for pinning in [
        ("clusters/kustomization.yaml", json!({"patches": [{"patch": serde_saphyr::to_string(&add_pins).unwrap()}]})),
        ("clusters/patch.yaml", add_pins),
        ("updater.yaml", updater),
        ("app.yaml", argo("{{path}}", &["quay.io/acme/api:2.7.0"])),
        ("chart/templates/app.yaml", json!(template)),
        ("app.yaml", updated),
        ("prod/kustomization.yaml", remote),
        ("release.yaml", release),
        ("base/.argocd-source-shop.yaml", json!({"kustomize": {"images": ["quay.io/acme/api:2.7.0"]}})),
    ] {
        let (name, folder) = (pinning.0, written(&with_base(vec![pinning])));
        assert_has(rewrite(&folder, &["."]).exits(1).err, &["left: ", name]);
        assert!(!folder.read("base/api.yaml").contains(ROOT) && folder.read("base/web.yaml").contains(ROOT), "{name}");
    }
}

#[test]
fn a_pin_that_matches_here_may_match_elsewhere_too() {
    let beside = ("prod/job.yaml", deployment("job", &["quay.io/acme/api:1.0.0"]));
    let remote =
        overlay(json!({"resources": ["https://git.example/deploy//base", "job.yaml"], "images": production_pins()}));
    let redirect = json!([{"op": "replace", "path": "/spec/path", "value": "./base"}]);
    for more in [
        vec![beside.clone(), remote],
        vec![beside, ("flux.yaml", flux("./prod", production_pins())), ("patch.yaml", redirect)],
    ] {
        let folder = written(&with_base(more));
        assert_has(rewrite(&folder, &["."]).exits(1).err, &["left: ./base/api.yaml:", "may match on this name"]);
        assert!(!folder.read("base/api.yaml").contains(ROOT));
    }
}

#[test]
fn a_pin_whose_name_a_template_fills_in_holds_every_image() {
    for images in [
        "\n      - {{ .Values.repo }}:{{ .Values.tag }}",
        " {{ toJson .pins }}",
        "\n{{ toYaml .pins | indent 6 }}",
        "\n      - name: {{ .name }}",
    ] {
        let template = format!("{{{{- if .pin }}}}\nspec:\n  source:\n    kustomize:\n      images:{images}\n");
        let folder = written(&with_base(vec![("chart/templates/app.yaml", json!(template))]));
        assert_has(rewrite(&folder, &["."]).exits(1).err, &["chart/templates/app.yaml:", "0 references", "2 left"]);
    }
}

#[test]
fn a_placeholder_for_the_tag_does_not_hide_the_name() {
    let folder =
        written(&with_base(vec![overlay(json!({"images": [{"name": "quay.io/acme/api", "newTag": "${TAG}"}]}))]));
    rewrite(&folder, &["."]).exits(0);
    assert_has(folder.read("prod/kustomization.yaml"), &["${TAG}", &format!("newName: {ROOT}/acme/api\n")]);
    let folder = written(&with_base(vec![("app.yaml", argo("base", &["quay.io/acme/api:{{tag}}"]))]));
    assert_has(rewrite(&folder, &["."]).exits(1).err, &["left: app.yaml:", "newName"]);
}

#[test]
fn a_patch_keeps_its_image_beside_a_container_that_never_pulls() {
    let mut local = deployment("api", &["quay.io/acme/api:1.0.0"]);
    local["spec"]["template"]["spec"]["containers"][0]["imagePullPolicy"] = "Never".into();
    let patch = ("prod/patch.yaml", deployment("api", &["quay.io/acme/api:dev"]));
    let folder = written(&with_base(vec![
        ("base/api.yaml", local),
        patch,
        overlay(json!({"patches": [{"path": "patch.yaml"}]})),
    ]));
    assert_has(rewrite(&folder, &["."]).exits(1).err, &["left: ./prod/patch.yaml:", "imagePullPolicy is Never"]);
}

#[test]
fn a_diff_of_a_kustomization_shows_no_secret_and_every_file_name_counts() {
    let settings =
        json!({"secretGenerator": [{"name": "s", "literals": ["password=hunter2"]}], "images": production_pins()});
    let folder = written(&with_base(vec![("prod/Kustomization", overlay(settings).1)]));
    execute(Command::new("mkfifo").arg(folder.path("pipe")), b"").exits(0);
    folder.write("other/kustomization.yml", "resources: [../pipe]\npatches: [{path: ../pipe}]");
    let diff = mirrorgate(&["rewrite", "--mirror", ROOT, "--diff", &folder.path("")], "").exits(0).out;
    assert!(diff.contains(&mirrored("acme/storefront")) && !diff.contains("hunter2"), "{diff}");
}

#[test]
fn printed_output_holds_no_kustomization_and_says_so() {
    let folder = written(&with_base(vec![overlay(json!({"images": production_pins()}))]));
    let output = mirrorgate(&["rewrite", "--mirror", ROOT, &folder.path("")], "").exits(1);
    assert_eq!(
        documents(&output.out),
        [deployment("api", &["quay.io/acme/api:1.0.0"]), deployment("web", &["storefront"])]
    );
    assert_has(output.err, &["use --diff or --in-place"]);
}

#[test]
fn a_circle_ends_and_endless_overlays_are_refused() {
    let circle = written(&with_base(vec![
        ("base/kustomization.yaml", json!({"resources": ["api.yaml", "../prod", "."]})),
        overlay(json!({})),
    ]));
    assert_has(rewrite(&circle, &["."]).exits(0).err, &["2 references"]);
    let doubling = written(&with_base(Vec::new()));
    for level in 0..40 {
        let below = if level == 0 { "../base".into() } else { format!("../{:02}", level - 1) };
        doubling.write(&format!("{level:02}/kustomization.yaml"), json!({"resources": [below, below]}).to_string());
    }
    assert_has(rewrite(&doubling, &["."]).exits(2).err, &["over 1000000 ways", "output of kustomize"]);
    assert!(!doubling.read("base/api.yaml").contains(ROOT));
}

#[test]
fn the_webhook_leaves_an_entry_whose_result_it_cannot_know_or_that_another_matches_on() {
    let server = Server::example(&[]);
    let stored =
        |entries: &[&str]| server.create(&argo("base", entries))["spec"]["source"]["kustomize"]["images"].take();
    assert_eq!(stored(&["storefront=*:3.5.0"]), json!(["storefront=*:3.5.0"]));
    assert_eq!(stored(&["a=quay.io/b:1", "quay.io/b:2"]), json!(["a=quay.io/b:1", format!("quay.io/b={ROOT}/b:2")]));
    let report = check(&argo("base", &["storefront=*:3.5.0"]).to_string(), &["--imageset", "examples/imageset.yaml"]);
    let result = report.results().into_iter().find(|result| result["type"] == "image").unwrap();
    assert_eq!(
        json!([result["outcome"], result["to"], result["imageset"]["status"]]),
        json!(["deferred", null, "unknown"])
    );
}
