//! mirrorgate inside other people's tools, each with the real program.

mod ci;
mod helm;
mod plugin;
mod pre_commit;

use std::fs::read_to_string;
use std::process::Command;

use crate::render::repository::Repository;
use crate::support::*;

/// A path in this project, for programs that run in another folder.
fn own(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

impl Repository {
    /// Puts the binary on the PATH of `tool` under this name.
    fn link(&self, name: &str) {
        std::os::unix::fs::symlink(command().get_program(), self.folder.path(&format!("bin/{name}"))).unwrap();
    }

    /// Another program, in the checkout, with none of the developer's settings.
    fn tool(&self, program: &str) -> Command {
        let mut tool = Command::new(program);
        tool.env_clear().env("HOME", self.folder.path("home")).env("TMPDIR", self.folder.path("tmp"));
        tool.env("PATH", format!("{}:{}", self.folder.path("bin"), std::env::var("PATH").unwrap()));
        tool.current_dir(self.path(""));
        tool
    }
}

/// A repository that passes the gate, with the settings where the examples expect them, and YAML that is no manifest.
fn good_repository() -> Repository {
    let repository = Repository::new();
    repository.write("mirrorgate.yaml", read_to_string("examples/config.yaml").unwrap());
    let catalog = "cluster-resources/cs-redhat-operator-index-v4-22.yaml";
    repository.write(catalog, read_to_string(format!("examples/{catalog}")).unwrap());
    repository.write("apps/operator.yaml", objects::subscription("lvms", "redhat-operators"));
    repository.write(".github/workflows/gate.yaml", read_to_string("examples/ci/github.yaml").unwrap());
    repository.write(".gitlab-ci.yml", read_to_string("examples/ci/gitlab.yaml").unwrap());
    repository.write("mkdocs.yml", "site_name: !ENV [NAME, shop]\n");
    repository
}

/// On a catalog that nothing mirrors.
fn denied_subscription() -> Value {
    objects::subscription("grafana", "community-operators")
}

const WHY_DENIED: &str = "community-operators is disabled or absent, and nothing mirrors it";
