//! A small GitOps repository, and what `check --render` makes of it.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::objects::object;
use crate::support::*;

pub const URL: &str = "https://git.example/shop.git";
pub const CHARTS: &str = "https://charts.example";

/// The checkout is `repo`. Beside it lie `home`, `bin`, and whatever a test needs.
pub struct Repository {
    pub folder: Folder,
}

impl Repository {
    /// A Git checkout whose origin is `URL`.
    pub fn new() -> Repository {
        let repository = Repository { folder: Folder::new() };
        for folder in ["repo", "home", "bin", "tmp"] {
            std::fs::create_dir(repository.folder.path(folder)).unwrap();
        }
        repository.git(&["init", "--initial-branch=main"]);
        repository.git(&["remote", "add", "origin", URL]);
        repository
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path(&format!("repo/{name}"))
    }

    pub fn write(&self, name: &str, content: impl ToString) -> &Repository {
        self.folder.write(&format!("repo/{name}"), content.to_string());
        self
    }

    /// A chart with one Pod, whose image is `quay.io/acme/NAME:` and this template.
    pub fn chart(&self, folder: &str, version: &str, tag: &str) -> &Repository {
        let name = folder.rsplit('/').next().unwrap();
        self.write(&format!("{folder}/Chart.yaml"), format!("apiVersion: v2\nname: {name}\nversion: {version}\n"));
        self.write(&format!("{folder}/templates/pod.yaml"), pod(name, tag))
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env("HOME", self.folder.path("home")).current_dir(self.path(""));
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments);
        execute(&mut git, b"").exits(0).out.trim().into()
    }

    pub fn commit(&self) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message", "test"]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn helm(&self, arguments: &[&str]) -> String {
        let mut helm = Command::new("helm");
        helm.env_clear().env("PATH", std::env::var("PATH").unwrap()).env("HOME", self.folder.path("home"));
        execute(helm.current_dir(self.path("")).args(arguments), b"").exits(0).out
    }

    /// A program that comes first on the PATH.
    pub fn program(&self, name: &str, script: &str) -> String {
        let path = self.folder.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        // Another thread's child may hold the file open for writing, until it has started its own program.
        eventually("the script can run", || {
            let started =
                Command::new(&path).env("PATH", "/nowhere").arg("--help").current_dir(self.folder.path("tmp")).output();
            started.is_ok()
        });
        path
    }

    /// From now on, `calls` counts the runs of this program.
    pub fn count_calls(&self, name: &str) {
        self.program(
            name,
            &format!("echo >> {}\nexec {} \"$@\"", self.folder.path(&format!("{name}.calls")), which(name)),
        );
        self.folder.write(&format!("{name}.calls"), "");
    }

    pub fn calls(&self, name: &str) -> usize {
        self.folder.read(&format!("{name}.calls")).lines().count()
    }

    /// `check`, in the checkout, as JSON.
    pub fn command(&self) -> Command {
        let mut command = self.mirrorgate();
        command.args(["check", "--mirror", ROOT, "--cluster-version", "4.22"]).env("MIRRORGATE_OUTPUT", "json");
        command
    }

    /// In the checkout, with no arguments yet.
    pub fn mirrorgate(&self) -> Command {
        let mut command = command();
        command.current_dir(self.path("")).env("HOME", self.folder.path("home")).env("TMPDIR", self.folder.path("tmp"));
        command.env("PATH", format!("{}:{}", self.folder.path("bin"), std::env::var("PATH").unwrap()));
        command
    }

    pub fn render(&self, flags: &[&str]) -> Output {
        execute(self.command().args(["--render", "."]).args(flags), b"")
    }

    /// With the charts in `../charts` standing for `CHARTS`.
    pub fn render_with_charts(&self) -> Output {
        self.render(&["--repo", &format!("{CHARTS}=../charts")])
    }
}

pub fn which(program: &str) -> String {
    let paths =
        std::env::split_paths(&std::env::var_os("PATH").unwrap()).map(|it| it.join(program)).collect::<Vec<_>>();
    paths.iter().find(|path| path.is_file()).unwrap_or_else(|| panic!("no {program}")).display().to_string()
}

pub fn pod(name: &str, tag: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {name}\nspec:\n  containers:\n    - name: main\n      image: quay.io/acme/{name}:{tag}\n"
    )
}

/// Its repository is `URL`, unless the source names another.
pub fn application(name: &str, source: Value) -> Value {
    let spec = json!({"destination": {"namespace": "shop"}, "source": with(json!({"repoURL": URL}), source)});
    object("argoproj.io/v1alpha1", "Application", "argocd", name, spec)
}

impl Output {
    /// The Pods' images, less `quay.io/acme/`, sorted, with repeats.
    #[track_caller]
    pub fn images(&self) -> Vec<String> {
        let of_pods = self.results().into_iter().filter(|row| row["kind"] == "Pod" || row["kind"] == "Deployment");
        let mut images: Vec<String> = of_pods.map(|row| text(&row["from"]).replace("quay.io/acme/", "")).collect();
        images.sort();
        images
    }

    #[track_caller]
    pub fn gaps(&self) -> Vec<Value> {
        self.results().into_iter().filter(|row| row["code"] == "not-rendered").collect()
    }

    /// Asserts that all was rendered, and gave these images.
    #[track_caller]
    pub fn deploys(self, images: &[&str]) -> Output {
        assert_eq!(self.gaps(), [] as [Value; 0]);
        assert_eq!(self.images(), images);
        self.exits(0)
    }

    /// Asserts that there is one `not-rendered` result for each text, which holds it.
    #[track_caller]
    pub fn lacks(self, causes: &[&str]) -> Output {
        let messages: Vec<String> = self.gaps().iter().map(|gap| text(&gap["message"]).into()).collect();
        assert_has(messages.join("\n"), causes);
        assert_eq!(messages.len(), causes.len(), "{messages:#?}");
        self
    }

    #[track_caller]
    pub fn row_of_image(&self, image: &str) -> Value {
        let row = self.results().into_iter().find(|row| row["from"] == format!("quay.io/acme/{image}"));
        row.unwrap_or_else(|| panic!("no {image} in {}", self.out))
    }

    pub fn names_of(&self, kind: &str) -> BTreeSet<String> {
        self.results().iter().filter(|row| row["kind"] == kind).map(|row| text(&row["name"]).into()).collect()
    }
}
