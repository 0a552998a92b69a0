//! A folder in which `plan` reads `in` and writes `out`.

use crate::support::*;

pub const INDEX: &str = "registry.redhat.io/redhat/redhat-operator-index:v4.22";

pub struct Workspace {
    pub folder: Folder,
    pub version: &'static str,
}

impl Workspace {
    pub fn with(objects: &[Value]) -> Workspace {
        let folder = Folder::new();
        folder.write("in/all.yaml", stream(objects));
        Workspace { folder, version: "4.22" }
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        let mut command = command();
        command
            .current_dir(self.folder.path(""))
            .env("PATH", std::env::var("PATH").unwrap())
            .env("HOME", self.folder.path(""));
        execute(command.args(arguments).args(["--cluster-version", self.version]), b"")
    }

    pub fn plan(&self, flags: &[&str]) -> Output {
        self.run(&[&["plan", "in", "--out", "out", "--mirror", ROOT, "-ojson"], flags].concat())
    }

    /// Writes a set with this `mirror`, and returns its flag.
    pub fn set(&self, mirror: Value) -> [&'static str; 2] {
        let set =
            json!({"apiVersion": "mirror.openshift.io/v2alpha1", "kind": "ImageSetConfiguration", "mirror": mirror});
        self.folder.write("set.yaml", set.to_string());
        ["--imageset", "set.yaml"]
    }

    pub fn mirror(&self) -> Value {
        documents(&self.folder.read("out/imageset.yaml")).remove(0)["mirror"].take()
    }

    pub fn config(&self) -> Value {
        documents(&self.folder.read("out/config.yaml")).remove(0)
    }

    pub fn files(&self) -> [String; 3] {
        ["imageset.yaml", "config.yaml", "extras.sh"].map(|name| self.folder.read(&format!("out/{name}")))
    }

    /// Asserts that `check` finds nothing missing from the plan.
    #[track_caller]
    pub fn check(&self, flags: &[&str]) -> Output {
        let check = ["check", "--render", "in", "-c", "out/config.yaml", "--imageset", "out/imageset.yaml", "-ojson"];
        self.run(&[&check, flags].concat()).exits(0)
    }
}

impl Output {
    /// Asserts that the plan has one unresolved item for each text, which holds it.
    #[track_caller]
    pub fn leaves(self, causes: &[&str]) {
        let unresolved = self.exits((!causes.is_empty()).into()).json()["unresolved"].take();
        assert_has(&unresolved, causes);
        assert_eq!(list(&unresolved).len(), causes.len(), "{unresolved:#}");
    }
}

/// The blobs of a package. Its first channel is the default, and each version replaces the one before.
pub fn package_blobs(name: &str, channels: &[(&str, &[&str])], properties: Value) -> Vec<Value> {
    let mut blobs = vec![json!({"schema": "olm.package", "name": name, "defaultChannel": channels[0].0})];
    let csv = |version: &&str| format!("{name}.v{version}");
    for (channel, versions) in channels {
        let entries = versions
            .iter()
            .enumerate()
            .map(|(index, it)| json!({"name": csv(it), "replaces": versions[..index].last().map(csv)}));
        blobs.push(
            json!({"schema": "olm.channel", "package": name, "name": channel, "entries": Vec::from_iter(entries)}),
        );
        blobs.extend(versions.iter().map(|version| {
            let own = json!({"type": "olm.package", "value": {"packageName": name, "version": version}});
            json!({"schema": "olm.bundle", "package": name, "name": csv(version), "properties": ([&[own], list(&properties)].concat())})
        }));
    }
    blobs
}

pub fn requires(package: &str, range: &str) -> Value {
    json!({"type": "olm.package.required", "value": {"packageName": package, "versionRange": range}})
}

pub fn subscribed(package: &str, spec: Value) -> Value {
    with(objects::subscription(package, "redhat-operators"), json!({"spec": spec}))
}
