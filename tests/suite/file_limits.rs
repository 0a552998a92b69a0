//! Files that are large, tangled or not to be written.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::support::objects::*;
use crate::support::*;

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n    - {name: c, image: quay.io/a/b:1}\n";

fn in_place(paths: &[&str]) -> Output {
    mirrorgate(&[&["rewrite", "--in-place", "--mirror", ROOT], paths].concat(), "")
}

fn fifo(path: &str) {
    execute(Command::new("mkfifo").arg(path), b"").exits(0);
}

fn sparse(folder: &Folder, name: &str, mebibytes: u64) -> String {
    fs::File::create(folder.write(name, "")).unwrap().set_len(mebibytes << 20).unwrap();
    folder.path(name)
}

#[test]
fn past_the_stated_sizes_input_is_refused() {
    let folder = Folder::new();
    folder.write("one/pod.yaml", POD);
    sparse(&folder, "one/huge.yaml", 100_000);
    let checked = mirrorgate(&["check", &folder.path("one"), "--mirror", ROOT], "").exits(2);
    assert_has(checked.err + &checked.out, &["huge.yaml: it is over 256 MiB; split it", "1 rewritten"]);
    for command in ["check", "rewrite"] {
        assert_has(mirrorgate(&[command, "/dev/zero"], "").exits(2).err, &["over 256 MiB"]);
    }
    (0..5).for_each(|index| drop(sparse(&folder, &format!("many/{index}.yaml"), 250)));
    assert_has(mirrorgate(&["check", &folder.path("many")], "").exits(2).err, &["over 1024 MiB in all"]);
}

#[test]
fn folders_that_link_to_each_other_are_each_read_once() {
    let folder = Folder::new();
    folder.write(".git/HEAD", "");
    for index in 0..30 {
        folder.write(&format!("{index:02}/pod.yaml"), POD);
        for name in ["a", "b"] {
            symlink(format!("../{:02}", (index + 1) % 30), folder.path(&format!("{index:02}/{name}"))).unwrap();
        }
    }
    assert_has(
        mirrorgate(&["check", &folder.path("00"), "--mirror", ROOT], "").exits(0).out,
        &["30 objects in 30 files"],
    );
}

#[test]
fn each_reference_in_a_long_block_or_line_is_found_where_it_stands() {
    let lines = (0..2000).map(|index| match index % 3 {
        0 => format!("    image: \"quay.io/a/b{index}:1\"\n"),
        1 => format!("    git clone https://bob:pw@git.example/{index}.git\n"),
        _ => format!("    FROM=ghcr.io/a/c{index}:1\n"),
    });
    let words = String::from_iter((0..2000).map(|index| format!(" https://a.example/{index}")));
    let file = format!(
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  block: |\n{}  line: curl{words}\n",
        String::from_iter(lines)
    );
    let found = Vec::from_iter(check(&file, &[]).results().iter().map(|row| row["line"].as_u64().unwrap()));
    assert!(found.into_iter().eq((5..2005).chain([2005; 2000])));
}

#[test]
fn what_lies_below_a_very_long_key_is_named_as_not_searched() {
    let widget = object("acme.example/v1", "Widget", "a", "w", json!({"k".repeat(5000): [{"image": "quay.io/a/b:1"}]}));
    let row = check(&widget.to_string(), &["--fail-on", "uncovered"]).exits(1).row("w");
    assert_eq!((&row["code"], &row["path"]), (&json!("over-budget"), &json!("/spec")));
}

#[test]
fn a_reader_that_stops_early_does_not_hide_a_later_failure() {
    let folder = Folder::new();
    let file = folder
        .write("all.yaml", format!("---\n{POD}").repeat(3000) + &stream(&[subscription("s", "community-operators")]));
    for format in ["text", "json", "sarif", "junit"] {
        let mut child =
            command().args(["check", &file, "-o", format]).args(EXAMPLES).stdout(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(child.wait().unwrap().code(), Some(1), "{format}");
    }
}

#[test]
fn in_place_stays_inside_what_it_was_given() {
    let folder = Folder::new();
    folder.write(".git/HEAD", "");
    ["given/own.yaml", "given/real/inner.yaml", "outside/file.yaml", "outside/folder/deep.yaml"]
        .iter()
        .for_each(|name| drop(folder.write(name, POD)));
    for (target, link) in
        [("real/inner.yaml", "a.yaml"), ("../outside/file.yaml", "b.yaml"), ("../outside/folder", "c")]
    {
        symlink(target, folder.path(&format!("given/{link}"))).unwrap();
    }
    let said = in_place(&[&folder.path("given")]).exits(2).err;
    assert_has(
        said,
        &["b.yaml: left unchanged", "deep.yaml: left unchanged", "outside the paths", "2 references in 2 files"],
    );
    let is_rewritten = |name| folder.read(name).contains(ROOT);
    let all = ["given/own.yaml", "given/real/inner.yaml", "outside/file.yaml", "outside/folder/deep.yaml"];
    assert_eq!(all.map(is_rewritten), [true, true, false, false]);

    in_place(&[&folder.path("given"), &folder.path("given/b.yaml"), &folder.path("outside/folder")]).exits(0);
    assert!(
        all.into_iter().all(is_rewritten) && fs::symlink_metadata(folder.path("given/b.yaml")).unwrap().is_symlink()
    );
}

#[test]
fn in_place_leaves_read_only_and_special_files_alone() {
    let folder = Folder::new();
    fs::set_permissions(folder.write("locked.yaml", POD), fs::Permissions::from_mode(0o444)).unwrap();
    folder.write("open.yaml", POD);
    fifo(&folder.path("pipe.yaml"));
    assert_has(in_place(&[&folder.path("")]).exits(2).err, &["locked.yaml: left unchanged: it is read-only"]);
    assert!(folder.read("locked.yaml") == POD && folder.read("open.yaml").contains(ROOT));
    for special in [&folder.path("pipe.yaml"), "/dev/null"] {
        assert_has(in_place(&[special]).exits(2).err, &["cannot replace a pipe or a device"]);
    }
}

/// Its remarks come between reading and writing, and are more than a pipe holds, so it waits there for its reader.
#[test]
fn in_place_refuses_a_file_that_has_changed_since_it_was_read() {
    let folder = Folder::new();
    folder.write("denied.yaml", stream(&vec![subscription("s", "community-operators"); 2000]));
    folder.write("pod.yaml", POD);
    let mut rewrite = command();
    rewrite.args(["rewrite", "--in-place", &folder.path("")]).args(EXAMPLES).stderr(Stdio::piped());
    let mut child = rewrite.spawn().unwrap();
    std::io::Read::read_exact(child.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    let edited = POD.replace("b:1", "b:2");
    fs::write(folder.path("pod.yaml"), &edited).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), folder.read("pod.yaml")), (Some(2), edited));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("pod.yaml: left unchanged: it has changed since it was read")
    );
}

#[test]
fn an_interrupted_rewrite_leaves_whole_files_and_nothing_else() {
    let names = |folder: &Folder| fs::read_dir(folder.path("")).unwrap().count();
    for signal in ["INT", "TERM", "HUP"].repeat(3) {
        let folder = Folder::new();
        (0..400).for_each(|index| drop(folder.write(&format!("{index:03}.yaml"), POD)));
        let mut child = command()
            .args(["rewrite", "-i", "--mirror", ROOT, &folder.path("")])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while child.try_wait().unwrap().is_none() && folder.read("000.yaml") == POD {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        assert_ne!(folder.read("000.yaml"), POD, "it ended before it rewrote anything");
        execute(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]), b"");
        child.wait().unwrap();
        assert_eq!(names(&folder), 400);
        assert!((0..400).all(|index| folder.read(&format!("{index:03}.yaml")).ends_with("b:1}\n")));
    }
    // A limit on the size of files interrupts it in the middle of a write, every time.
    let (folder, long) = (Folder::new(), format!("{POD}{}", "# A comment.\n".repeat(1000)));
    let limited = format!("ulimit -f 4 && exec \"$@\" rewrite -i --mirror {ROOT} {}", folder.write("long.yaml", &long));
    assert_ne!(execute(Command::new("sh").args(["-c", &limited, "sh", BINARY]), b"").code, 0);
    assert_eq!((names(&folder), folder.read("long.yaml")), (1, long));
}
