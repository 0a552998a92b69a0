//! The real Argo CD and a Git server, in a network with no route out.

use std::collections::BTreeSet;
use std::net::TcpStream;
use std::process::Command;

use crate::support::objects::*;
use crate::support::web::git_daemon;
use crate::support::*;

pub const PUBLIC_GIT: &str = "https://git.public.example/acme";
const ISOLATED: &str = "MIRRORGATE_TEST_IS_ISOLATED";

/// Runs the calling test again in namespaces of its own, since Argo CD fetches whatever an Application names.
pub fn with_no_route_out(test: impl FnOnce()) {
    if std::env::var_os(ISOLATED).is_some() {
        return test();
    }
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]);
    unshare.args(["sh", "-c", "ip link set lo up && exec \"$@\"", "sh"]).arg(std::env::current_exe().unwrap());
    unshare.args(["--exact", std::thread::current().name().unwrap(), "--include-ignored", "--nocapture"]);
    let inner = execute(unshare.env(ISOLATED, "1"), b"").exits(0);
    assert_has(&inner.out, &["1 passed"]);
    eprint!("{}", inner.err);
}

/// Serves each repository as `url/NAME`.
pub struct GitServer {
    pub url: String,
    pub folder: Folder,
    _daemon: Process,
}

impl GitServer {
    pub fn start() -> GitServer {
        let folder = Folder::new();
        let (_daemon, url) = git_daemon(&folder.path(""));
        GitServer { url, folder, _daemon }
    }

    /// Commits all that is in the repository's folder, and returns the commit's hash.
    pub fn commit(&self, repository: &str) -> String {
        let git = |args: &[&str]| {
            let mut git = Command::new("git");
            git.args([
                "-C",
                &self.folder.path(repository),
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.test",
            ]);
            execute(git.args(args), b"").exits(0).out.trim().to_owned()
        };
        git(&["init", "--initial-branch=main"]);
        git(&["add", "--all"]);
        git(&["commit", "--allow-empty", "--message=next"]);
        git(&["rev-parse", "HEAD"])
    }

    /// mirrorgate's configuration, in which this server mirrors `PUBLIC_GIT`.
    pub fn config(&self) -> Value {
        let charts = json!({"source": "https://charts.public.example/stable", "mirror": mirrored("stable")});
        json!({"mirror": ROOT, "repositories": [{"source": PUBLIC_GIT, "mirror": self.url}, charts]})
    }
}

/// An API server with Argo CD's controllers beside it, in the namespace `argocd`.
pub struct ArgoCd {
    programs: Vec<Process>,
    pub cluster: Cluster,
    pub folder: Folder,
    redis: String,
    repo_server: String,
}

impl ArgoCd {
    pub fn start() -> ArgoCd {
        let mut argo = ArgoCd::without_syncing();
        let (redis, repo_server) = (argo.redis.clone(), argo.repo_server.clone());
        let metrics = format!("--metrics-port={}", free_port());
        // More at once would overflow the Git server's backlog.
        let few = ["--status-processors=3", "--operation-processors=3"];
        argo.run_in_cluster(
            "application-controller",
            &[&redis, "--repo-server", &repo_server, &metrics, few[0], few[1]],
        );
        argo
    }

    /// It generates Applications and renders them on request, but compares and deploys nothing.
    pub fn without_syncing() -> ArgoCd {
        assert!(std::env::var_os(ISOLATED).is_some(), "call with_no_route_out first");
        let cluster = Cluster::bare(&[]);
        cluster.define(&["Application", "ApplicationSet", "AppProject", "Subscription", "CatalogSource", "Pattern"]);
        let own = |kind, name| {
            labelled(object("v1", kind, "argocd", name, Value::Null), "app.kubernetes.io/part-of", "argocd")
        };
        let everything = json!({
            "destinations": [{"server": "*", "namespace": "*"}], "clusterResourceWhitelist": [{"group": "*", "kind": "*"}],
        });
        cluster.put_all(&[
            namespace("argocd"),
            own("ConfigMap", "argocd-cm"),
            with(own("Secret", "argocd-secret"), json!({"stringData": {"server.secretkey": "for-tests-only"}})),
            with(within("argocd", project("default", &["*"])), json!({"spec": everything})),
            red_hat_catalog(22),
        ]);
        let [redis, repo_server] = [free_port(), free_port()].map(|port| port.to_string());
        let mut argo = ArgoCd {
            programs: Vec::new(),
            cluster,
            folder: Folder::new(),
            redis: format!("--redis=127.0.0.1:{redis}"),
            repo_server: format!("127.0.0.1:{repo_server}"),
        };
        let mut redis_server = Command::new("redis-server");
        redis_server.args(["--bind", "127.0.0.1", "--port", &redis, "--save", "", "--dir", &argo.folder.path("")]);
        argo.programs.push(Process::start(redis_server.stdout(argo.folder.log("redis.log"))));
        let metrics = || format!("--metrics-port={}", free_port());
        argo.run("repo-server", &[&argo.redis.clone(), "--port", &repo_server, "--disable-tls", &metrics()]);
        eventually("the repo server listens", || TcpStream::connect(&argo.repo_server).is_ok());
        let repo_server = argo.repo_server.clone();
        let addresses = ["metrics", "probe", "webhook"].map(|name| format!("--{name}-addr=127.0.0.1:{}", free_port()));
        let mut flags = vec!["--argocd-repo-server", &repo_server, "--enable-progressive-syncs"];
        flags.extend(addresses.iter().map(String::as_str));
        argo.run_in_cluster("applicationset-controller", &flags);
        argo
    }

    /// Starts argocd-server, and returns its address.
    fn serve(&mut self) -> String {
        let (port, redis, repo_server) = (free_port().to_string(), self.redis.clone(), self.repo_server.clone());
        let metrics = format!("--metrics-port={}", free_port());
        let flags = [&redis, "--repo-server", &repo_server, "--port", &port, &metrics, "--insecure", "--disable-auth"];
        self.run_in_cluster("server", &flags);
        let address = format!("127.0.0.1:{port}");
        eventually("argocd-server listens", || TcpStream::connect(&address).is_ok());
        address
    }

    /// Returns a function that gives the images of the Pods that an Application renders to, or Argo CD's error.
    pub fn renderer(&mut self) -> impl Fn(&str) -> Result<BTreeSet<String>, String> + use<> {
        let address = self.serve();
        move |name| {
            let url = format!("http://{address}/api/v1/applications/{name}/manifests");
            let answer = execute(Command::new("curl").args(["-sS", "--noproxy", "*", &url]), b"").exits(0).json();
            if let Some(error) = answer["error"].as_str() {
                return Err(error.into());
            }
            let objects = list(&answer["manifests"]).iter().map(|it| serde_json::from_str::<Value>(text(it)).unwrap());
            Ok(objects.map(|pod| text(&pod["spec"]["containers"][0]["image"]).into()).collect())
        }
    }

    /// Returns a function that runs the `argocd` command against it.
    pub fn command_line(&mut self) -> impl Fn(&[&str]) -> Output + use<> {
        let (address, home) = (self.serve(), self.folder.path("home"));
        move |args| {
            let mut argocd = Command::new("argocd");
            argocd.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", &home);
            execute(argocd.args(args).args(["--server", &address, "--plaintext"]), b"")
        }
    }

    fn run_in_cluster(&mut self, program: &str, flags: &[&str]) {
        let kubeconfig = self.cluster.folder.path("admin");
        self.run(program, &[flags, &["--kubeconfig", &kubeconfig, "-n", "argocd", "--repo-server-plaintext"]].concat());
    }

    /// The one binary is each of Argo CD's programs.
    fn run(&mut self, program: &str, flags: &[&str]) {
        let mut argocd = Command::new("argocd");
        argocd.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).envs([FEWER_COLLECTIONS]).args(flags);
        argocd.envs([
            ("ARGOCD_BINARY_NAME", format!("argocd-{program}")),
            ("ARGOCD_FAKE_IN_CLUSTER", "true".into()),
            ("ARGOCD_GPG_ENABLED", "false".into()),
            ("KUBECONFIG", self.cluster.folder.path("admin")),
            ("ARGOCD_ASK_PASS_SOCK", self.folder.path("askpass.sock")),
            ("ARGOCD_APP_CONF_PATH", self.folder.path("")),
        ]);
        for (variable, name) in [
            ("HOME", "home"),
            ("TMPDIR", "tmp"),
            ("ARGOCD_TLS_DATA_PATH", "tls"),
            ("ARGOCD_SSH_DATA_PATH", "ssh"),
            ("ARGOCD_PLUGINSOCKFILEPATH", "plugins"),
        ] {
            std::fs::create_dir_all(self.folder.path(name)).unwrap();
            argocd.env(variable, self.folder.path(name));
        }
        let log = || self.folder.log(&format!("{program}.log"));
        self.programs.push(Process::start(argocd.stdout(log()).stderr(log())));
    }

    pub fn list(&self, path: &str) -> Vec<Value> {
        list(&self.cluster.request("GET", path, None).body["items"]).to_vec()
    }

    pub fn application(&self, name: &str) -> Value {
        self.cluster.get(&within("argocd", application(name, Value::Null)))
    }

    pub fn refresh(&self, application: &Value) {
        let patch = json!({"metadata": {"annotations": {"argocd.argoproj.io/refresh": "normal"}}});
        self.cluster.request("merge", &Cluster::path(application), Some(&patch)).accepted();
    }

    pub fn await_synced(&self, name: &str) {
        eventually(&format!("{name} is Synced"), || self.application(name)["status"]["sync"]["status"] == "Synced");
    }
}

/// An Application that syncs a folder into a namespace of its own name, prunes and heals.
pub fn automated(name: &str, repository: &str, path: &str, option: Option<&str>) -> Value {
    // No garbage collector runs, for which a deletion in the foreground would wait.
    let options =
        Vec::from_iter(["CreateNamespace=true", "PrunePropagationPolicy=background"].into_iter().chain(option));
    // Retries of a failed sync would hold the next commit up.
    let policy = json!({"automated": {"selfHeal": true, "prune": true}, "syncOptions": options, "retry": {"limit": 0}});
    let source = json!({"repoURL": repository, "path": path, "targetRevision": "main"});
    with(
        within("argocd", application(name, source)),
        json!({"spec": {"destination": {"namespace": name}, "syncPolicy": policy}}),
    )
}

/// Whether Argo CD has nothing of it in hand.
pub fn is_idle(application: &Value) -> bool {
    application["metadata"]["annotations"]["argocd.argoproj.io/refresh"].is_null()
        && application["operation"].is_null()
        && application["status"]["operationState"]["phase"] != "Running"
}
