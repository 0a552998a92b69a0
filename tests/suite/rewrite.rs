//! `rewrite` changes the values and no other byte.

use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::objects::*;
use crate::support::*;

const WRITTEN: &str = r#"# A comment, with nginx:1 in it.
apiVersion: apps/v1
kind:   Deployment
metadata: {name: "é"}
spec:
  template:
    spec:
      containers:
      - {name: a, image: 'IMAGE'}   # flow
      - image: &shared "IMAGE"
        name: b

      - name: c
        image: *shared
      - name: d
        image: >-
          IMAGE
---
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
spec: {sourceNamespace: openshift-marketplace, source: CATALOG}"#;

fn written(is_fixed: bool) -> String {
    let (image, catalog) =
        if is_fixed { (mirrored("library/nginx:1"), RED_HAT) } else { ("nginx:1".into(), "redhat-operators") };
    WRITTEN.replace("IMAGE", &image).replace("CATALOG", catalog)
}

fn rewrite(args: &[&str], input: &[u8]) -> Output {
    execute(command().arg("rewrite").args(args).args(EXAMPLES), input)
}

#[test]
fn every_other_byte_stays_in_every_encoding() {
    let encodings: [fn(String) -> Vec<u8>; 4] = [
        String::into_bytes,
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        assert_eq!(rewrite(&["-"], &encode(written(false))).exits(0).bytes, encode(written(true)));
    }
}

#[test]
fn in_place_keeps_the_mode_and_the_symlink() {
    let folder = Folder::new();
    let real = folder.write("real/a.yaml", written(false));
    std::fs::set_permissions(&real, std::fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, folder.path("link.yaml")).unwrap();
    let diff = rewrite(&[&folder.path("link.yaml"), "--diff"], b"").exits(0).out;
    assert_has(diff, &["-          nginx:1\n", &format!("+          {ROOT}/library/nginx:1\n")]);
    assert_eq!(folder.read("real/a.yaml"), written(false));
    assert_has(rewrite(&[&folder.path("link.yaml"), "--in-place"], b"").exits(0).err, &["5 references in 1 file"]);
    assert_eq!(folder.read("real/a.yaml"), written(true));
    assert!(std::fs::symlink_metadata(folder.path("link.yaml")).unwrap().is_symlink());
    assert_eq!(std::fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(std::fs::read_dir(folder.path("real")).unwrap().count(), 1);
}

#[test]
fn what_cannot_be_edited_is_reported_and_stops_nothing_else() {
    let shared =
        "---\napiVersion: v1\nkind: Pod\nmetadata: {name: &name web}\nspec: {containers: [{name: c, image: *name}]}\n";
    let odd = with(subscription("odd", "redhat-operators"), json!({"spec": {"sourceNamespace": []}}));
    let kept = format!("{shared}{}---\n", stream(&[odd, subscription("dead", "community-operators")]));
    let output = rewrite(&["-"], (kept.clone() + &written(false)).as_bytes()).exits(1);
    assert_eq!(output.out, kept + &written(true));
    assert_has(output.err, &["left: -:5: web: an anchor", "left: -:7", "denied: -:9", "2 left, 1 denied"]);
}

#[test]
fn a_diff_shows_no_credentials_and_their_loss_is_named() {
    let sources = [
        "https://bob:hunter2@github.com/validatedpatterns/a",
        "https://h.example/b?token=hunter2",
        "https://h.example/c?ref=main",
    ];
    let sent =
        with(application("a", Value::Null), json!({"spec": {"sources": sources.map(|url| json!({"repoURL": url}))}}));
    let output = rewrite(&["-", "--diff"], serde_saphyr::to_string(&sent).unwrap().as_bytes()).exits(0);
    assert!(!output.out.contains("hunter2") && output.out.contains("?ref=main"), "{}", output.out);
    assert_has(output.err, &["will not apply", "repository Secret"]);
}

#[test]
fn a_new_key_is_quoted_only_beside_quoted_ones() {
    let yaml = "apiVersion: operators.coreos.com/v1alpha1\nkind: Subscription\nspec: {source: redhat-operators}";
    assert_has(rewrite(&["-"], yaml.as_bytes()).out, &["{sourceNamespace: openshift-marketplace, source: cs-"]);
    let json = with(subscription("s", "redhat-operators"), json!({"spec": {"sourceNamespace": null}}));
    assert_eq!(rewrite(&["-"], json.to_string().as_bytes()).json(), subscription("s", RED_HAT));
}

#[test]
fn a_broken_file_comes_back_whole() {
    let broken = written(false) + "\n---\na: [";
    assert_eq!(rewrite(&["-"], broken.as_bytes()).exits(2).out, broken);
}

#[test]
fn images_that_an_image_stream_resolves_are_kept() {
    let workload = |kind, spec: Value| {
        object("apps/v1", kind, "default", "w", with(json!({"template": pod("p", &["app:1"])}), spec))
    };
    let trigger =
        r#"[{"from": {"name": "app:1"}, "fieldPath": "spec.template.spec.containers[?(@.name==\"c0\")].image"}]"#;
    let lookup =
        object("image.openshift.io/v1", "ImageStream", "default", "app", json!({"lookupPolicy": {"local": true}}));
    for objects in [
        vec![annotated(workload("Deployment", json!({})), "image.openshift.io/triggers", trigger)],
        vec![workload("StatefulSet", json!({})), lookup],
    ] {
        let output = rewrite(&["-"], stream(&objects).as_bytes()).exits(0);
        assert_eq!(output.out, stream(&objects));
        assert_has(output.err, &["kept", "ImageStream"]);
    }
}

#[test]
fn a_diff_shows_no_password_of_a_flow_map() {
    let pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:";
    for (text, is_masked) in [
        (format!("{pod}\n  - image: nginx\n  other: {{user: a, password: S3CRET}}\n"), false),
        (format!("{pod} [{{image: nginx, db: {{apiKey: S3CRET too, port: 1}}}}]\n"), true),
        (format!("{pod} [{{\"password\": \"a, S3CRET\", \"image\": \"nginx\"}}]\n"), true),
    ] {
        let output = rewrite(&["-", "--diff"], text.as_bytes()).exits(0);
        assert!(output.out.contains("library/nginx") && !output.out.contains("S3CRET"), "{}", output.out);
        assert_eq!(output.err.contains("this diff will not apply"), is_masked, "{text}");
    }
}

#[test]
#[ignore = "needs git; scripts/test runs it"]
fn git_applies_the_diff_of_the_working_folder() {
    let folder = Folder::new();
    folder.write("apps/web.yaml", serde_saphyr::to_string(&pod("p", &["nginx:1"])).unwrap());
    let diff = execute(command().current_dir(folder.path("")).args(["rewrite", ".", "--diff", "--mirror", ROOT]), b"");
    let mut git = std::process::Command::new("git");
    execute(git.current_dir(folder.path("")).args(["apply", "-p0"]), diff.exits(0).out.as_bytes()).exits(0);
    assert_has(folder.read("apps/web.yaml"), &[&mirrored("library/nginx:1")]);
}
