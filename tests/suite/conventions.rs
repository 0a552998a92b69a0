//! What users of kubectl and podman expect: proxies, kubeconfigs, retries, and kinds at any version.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::support::between::{Between, Response};
use crate::support::objects::*;
use crate::support::*;

const PASSWORD: &str = "proxy-password";
/// Resolves only if the cluster's catalogs were read.
const EXPLAIN: [&str; 6] = ["explain", "redhat-operators", "--cluster", "--mirror", ROOT, "-ojson"];
const AUDIT: [&str; 4] = ["audit", "--mirror", ROOT, "-ojson"];

fn cluster_with_catalog() -> Arc<Cluster> {
    let cluster = Cluster::bare(&[]);
    cluster.define(&["CatalogSource", "Subscription"]);
    cluster.put_all(&[red_hat_catalog(22), subscription("s", "redhat-operators")]);
    Arc::new(cluster)
}

fn admin_kubeconfig(cluster: &Cluster) -> Value {
    serde_json::from_str(&cluster.folder.read("admin")).unwrap()
}

fn api_port(cluster: &Cluster) -> u16 {
    text(&admin_kubeconfig(cluster)["clusters"][0]["cluster"]["server"]).rsplit(':').next().unwrap().parse().unwrap()
}

/// The administrator's kubeconfig, with these changes to its cluster and its user.
fn kubeconfig(cluster: &Cluster, cluster_changes: Value, user_changes: Value) -> String {
    let mut file = admin_kubeconfig(cluster);
    json_patch::merge(&mut file["clusters"][0]["cluster"], &cluster_changes);
    json_patch::merge(&mut file["users"][0]["user"], &user_changes);
    cluster.folder.write("changed", file.to_string())
}

fn kubeconfig_through(mock: &Between, cluster: &Cluster) -> String {
    kubeconfig(cluster, json!({"server": format!("http://127.0.0.1:{}", mock.port)}), json!({}))
}

fn run(args: &[&str], kubeconfig: &str, variables: &[(&str, &str)]) -> Output {
    execute(command().args(args).env("KUBECONFIG", kubeconfig).envs(variables.iter().copied()), b"")
}

/// The real kubectl, to show that the convention is its own.
fn kubectl(kubeconfig: &str, variables: &[(&str, &str)]) -> Output {
    let mut command = std::process::Command::new("kubectl");
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("KUBECONFIG", kubeconfig);
    // Without a home, it would leave its cache in the checkout.
    let home = Folder::new();
    command.env("HOME", home.path(""));
    execute(command.envs(variables.iter().copied()).args(["get", "--raw", "/api/v1/namespaces/default"]), b"")
}

#[test]
#[ignore = "needs kube-apiserver; scripts/test runs it"]
fn a_proxy_is_used_exactly_when_kubectl_uses_it() {
    let cluster = cluster_with_catalog();
    let port = api_port(&cluster);
    let (http, socks) = (Between::http_proxy(port), Between::socks_proxy(port));
    let bare = &format!("127.0.0.1:{}", http.port)[..];
    let (http_url, socks_url) = (&format!("http://{bare}")[..], &format!("socks5://127.0.0.1:{}", socks.port)[..]);
    let login_url = &format!("http://bob:{PASSWORD}%40@{bare}")[..];
    // This address reaches the API server on this machine too, but does not count as loopback.
    let (remote, loopback) = ("0.0.0.0", "127.0.0.1");
    let remote_with_port = &format!("{remote}:{port}")[..];
    let (remote_by_http, loopback_by_http) = (&format!("{remote}:{port} -")[..], &format!("{loopback}:{port} -")[..]);
    let with_login = &format!("{remote}:{port} Basic Ym9iOnByb3h5LXBhc3N3b3JkQA==")[..];
    for (host, proxy_url, variables, expected) in [
        (remote, None, &[("HTTPS_PROXY", http_url)][..], Some(remote_by_http)),
        (remote, None, &[("https_proxy", bare)], Some(remote_by_http)),
        (remote, None, &[("HTTPS_PROXY", login_url)], Some(with_login)),
        (remote, None, &[("HTTPS_PROXY", socks_url)], Some(remote)),
        (remote, None, &[("HTTP_PROXY", http_url), ("ALL_PROXY", http_url)], None),
        (remote, None, &[("HTTPS_PROXY", http_url), ("NO_PROXY", ",other.example,0.0.0.0:1,")], Some(remote_by_http)),
        (remote, None, &[("HTTPS_PROXY", http_url), ("NO_PROXY", "other.example, 0.0.0.0/8,")], None),
        (remote, None, &[("HTTPS_PROXY", http_url), ("no_proxy", remote_with_port)], None),
        (remote, None, &[("HTTPS_PROXY", http_url), ("NO_PROXY", "other.example,*")], None),
        (loopback, None, &[("HTTPS_PROXY", http_url)], None),
        (loopback, Some(http_url), &[("HTTPS_PROXY", socks_url), ("NO_PROXY", "*")], Some(loopback_by_http)),
        ("localhost", Some(socks_url), &[], Some("localhost")),
    ] {
        let server = format!("https://{host}:{port}");
        let changes = json!({"server": server, "tls-server-name": "localhost", "proxy-url": proxy_url});
        let file = kubeconfig(&cluster, changes, json!({}));
        let assert_route = |program: &str| {
            let mut seen = [http.take_seen(), socks.take_seen()].concat();
            seen.dedup();
            assert_eq!(seen, Vec::from_iter(expected), "{program} to {host} with {proxy_url:?} and {variables:?}");
        };
        kubectl(&file, variables).exits(0);
        assert_route("kubectl");
        assert_has(run(&EXPLAIN, &file, variables).exits(0).out, &[RED_HAT]);
        assert_route("mirrorgate");
    }
}

#[test]
fn a_proxy_that_cannot_be_used_is_reported_without_its_password() {
    let (folder, refusing) = (Folder::new(), Between::http(|_| Response::with_status(407)));
    let server = format!("https://0.0.0.0:{}", refusing.port);
    let file = |proxy_url: Option<&str>| {
        let ca = folder.write("ca.crt", Pki::new().ca);
        let cluster = json!({"server": server, "certificate-authority": ca, "proxy-url": proxy_url});
        let contexts = json!([{"name": "c", "context": {"cluster": "c"}}]);
        let file =
            json!({"current-context": "c", "contexts": contexts, "clusters": [{"name": "c", "cluster": cluster}]});
        folder.write("kubeconfig", file.to_string())
    };
    let login = format!("bob:{PASSWORD}@127.0.0.1");
    for (url, cause) in [
        (format!("http://{login}:{}", refusing.port), "proxy authorization required"),
        (format!("ftp://{login}:{}", refusing.port), "its scheme is unknown"),
        (format!("socks5://{login}:{}", refusing.port), "cannot be logged in to"),
        (format!("http://{login}:port"), "it is no URL"),
    ] {
        for output in [run(&AUDIT, &file(Some(&url)), &[]), run(&AUDIT, &file(None), &[("HTTPS_PROXY", &url)])] {
            let output = output.exits(2);
            assert_has(&output.err, &[cause]);
            assert!(!(output.out + &output.err).contains(PASSWORD));
        }
    }
}

#[test]
#[ignore = "needs kube-apiserver; scripts/test runs it"]
fn kubeconfigs_and_token_files_are_read_as_by_kubectl() {
    let cluster = cluster_with_catalog();
    let (folder, admin) = (&cluster.folder, admin_kubeconfig(&cluster));
    let only_users = folder.write("users", json!({"users": admin["users"]}).to_string());
    let no_users = folder.write("no-users", with(admin.clone(), json!({"users": null})).to_string());
    folder.write("token", format!("{}\n", text(&admin["users"][0]["user"]["token"])));
    let missing = folder.path("missing");
    for files in [
        format!("{missing}:{no_users}::{only_users}"),
        kubeconfig(&cluster, json!({}), json!({"token": null, "tokenFile": "token"})),
    ] {
        kubectl(&files, &[]).exits(0);
        assert_has(run(&EXPLAIN, &files, &[]).exits(0).out, &[RED_HAT]);
    }
    assert_has(run(&EXPLAIN, &missing, &[]).exits(2).err, &["found no readable kubeconfig", &missing]);

    let no_scheme = folder.write("no-scheme", admin.to_string().replace("https://", ""));
    kubectl(&no_scheme, &[]).exits(1);
    assert_has(run(&EXPLAIN, &no_scheme, &[]).exits(2).err, &["put https:// before it"]);

    let broken = folder.write("broken", "kind: Config\nusers: secret-token\n");
    let files = format!("{}:{broken}", folder.path("admin"));
    kubectl(&files, &[]).exits(1);
    let refusal = run(&EXPLAIN, &files, &[]).exits(2).err;
    assert_has(&refusal, &[&broken, "line 2"]);
    assert!(!refusal.contains("secret-token"));
}

#[test]
#[ignore = "needs kube-apiserver; scripts/test runs it"]
fn a_token_file_is_read_again_when_it_is_rotated() {
    let (cluster, tokens) = (cluster_with_catalog(), Arc::new(Mutex::new(Vec::new())));
    cluster.folder.write("token", "first\n");
    let (behind, seen) = (cluster.clone(), tokens.clone());
    let mock = Between::http(move |request| {
        seen.lock().unwrap().push(request.headers["authorization"].clone());
        behind.folder.write("token", "second\n");
        request.pass_to(&behind)
    });
    let server = json!({"server": format!("http://127.0.0.1:{}", mock.port)});
    run(&EXPLAIN, &kubeconfig(&cluster, server, json!({"token": null, "tokenFile": "token"})), &[]).exits(0);
    tokens.lock().unwrap().dedup();
    assert_eq!(*tokens.lock().unwrap(), ["Bearer first", "Bearer second"]);
}

/// Answers 429 until the time that it first named has passed, so that only a client that waits gets through.
#[derive(Default)]
struct RateLimit {
    first_asked: Mutex<Option<Instant>>,
    refusals: AtomicUsize,
}

impl RateLimit {
    fn refusal(&self) -> Option<Response> {
        let first_asked = *self.first_asked.lock().unwrap().get_or_insert_with(Instant::now);
        (first_asked.elapsed() < Duration::from_secs(2)).then(|| {
            self.refusals.fetch_add(1, Ordering::Relaxed);
            Response::too_many_requests("2")
        })
    }
}

fn count(lines: &[String], part: &str) -> usize {
    lines.iter().filter(|line| line.contains(part)).count()
}

#[test]
#[ignore = "needs kube-apiserver; scripts/test runs it"]
fn a_429_from_the_api_server_is_waited_out_but_not_for_ever() {
    let (cluster, limit) = (cluster_with_catalog(), Arc::new(RateLimit::default()));
    let (behind, applied) = (cluster.clone(), limit.clone());
    let mock = Between::http(move |request| {
        let refusal = request.target.contains("/catalogsources").then(|| applied.refusal()).flatten();
        refusal.unwrap_or_else(|| request.pass_to(&behind))
    });
    assert_has(run(&AUDIT, &kubeconfig_through(&mock, &cluster), &[]).exits(0).row("s"), &[RED_HAT]);
    assert_eq!(limit.refusals.load(Ordering::Relaxed), 1, "it asked again too soon");

    for (retry_after, attempts) in [("0", 6), ("3600", 1)] {
        let behind = cluster.clone();
        let mock = Between::http(move |request| match request.target.contains("/catalogsources") {
            true => Response::too_many_requests(retry_after),
            false => request.pass_to(&behind),
        });
        let refused = run(&EXPLAIN, &kubeconfig_through(&mock, &cluster), &[]).exits(2);
        assert_has(refused.err, &["catalogsources are not known: the mock says 429"]);
        assert_eq!(count(&mock.take_seen(), "/catalogsources"), attempts);
    }
}

/// The status of each of so many images on this mirror.
fn registry_statuses(registry: &Between, images: usize) -> Vec<String> {
    let pods = Vec::from_iter((0..images).map(|index| pod("p", &[&format!("quay.io/a/app:{index}")])));
    let root = format!("127.0.0.1:{}/mirror", registry.port);
    let output = mirrorgate(&["check", "-", "--registry", "--plain-http", "-ojson", "--mirror", &root], &stream(&pods));
    output.results().iter().map(|row| text(&row["registry"]["status"]).into()).collect()
}

#[test]
fn a_429_from_a_registry_is_waited_out_but_not_for_ever() {
    let limit = Arc::new(RateLimit::default());
    let applied = limit.clone();
    let registry = Between::http(move |request| {
        (request.method == "HEAD").then(|| applied.refusal()).flatten().unwrap_or(Response::with_status(200))
    });
    assert_eq!(registry_statuses(&registry, 1), ["present"]);
    assert_eq!(limit.refusals.load(Ordering::Relaxed), 1, "it asked again too soon");

    let refusing = |retry_after| {
        Between::http(move |request| match request.method.as_str() {
            "HEAD" => Response::too_many_requests(retry_after),
            _ => Response::with_status(200),
        })
    };
    for (retry_after, attempts) in [("0", 6), ("3600", 1), ("Fri, 01 Jan 2100 00:00:00 GMT", 1)] {
        let registry = refusing(retry_after);
        assert_eq!(registry_statuses(&registry, 1), ["error"]);
        assert_eq!(count(&registry.take_seen(), "HEAD"), attempts);
    }
    let registry = refusing("0");
    assert_eq!(registry_statuses(&registry, 100), ["error"; 100]);
    assert!(count(&registry.take_seen(), "HEAD") < 300, "each image was retried in turn");
}

#[test]
#[ignore = "needs kube-apiserver; scripts/test runs it"]
fn a_list_that_expires_between_pages_reports_each_object_once() {
    let cluster = Arc::new(Cluster::bare(&["--watch-cache=false", "--etcd-compaction-interval=1s"]));
    let names = Vec::from_iter((0..260).map(|index| format!("p{index:03}")));
    names.iter().for_each(|name| drop(cluster.put(&pod(name, &["quay.io/a/app:1"]))));
    for offers_token in [true, false] {
        let (behind, has_expired) = (cluster.clone(), AtomicBool::new(false));
        let mock = Between::http(move |request| {
            if !request.target.contains("continue=") || has_expired.swap(true, Ordering::Relaxed) {
                return request.pass_to(&behind);
            }
            eventually("etcd drops the list's revision", || {
                behind.put(&annotated(namespace("default"), "written", &format!("{:?}", Instant::now())));
                request.pass_to(&behind).status == 410
            });
            if offers_token { request.pass_to(&behind) } else { Response::with_status(410) }
        });
        let rows = run(&AUDIT, &kubeconfig_through(&mock, &cluster), &[]).exits(0).results();
        assert_eq!(Vec::from_iter(rows.iter().map(|row| text(&row["name"]))), names);
        let first_pages =
            mock.take_seen().into_iter().filter(|line| line.contains("/pods?") && !line.contains("continue"));
        assert_eq!(first_pages.count(), if offers_token { 1 } else { 2 });
    }
    let behind = cluster.clone();
    let mock = Between::http(move |request| match request.target.contains("continue=") {
        true => Response::with_status(410),
        false => request.pass_to(&behind),
    });
    let given_up = run(&AUDIT, &kubeconfig_through(&mock, &cluster), &[]).exits(2);
    assert_has(given_up.out + &given_up.err, &["pods not checked: the mock says 410"]);
}

#[test]
#[ignore = "needs kube-apiserver; scripts/test runs it"]
fn a_required_fact_that_was_not_read_is_exit_2() {
    let cluster = cluster_with_catalog();
    cluster.define(&["AppProject", "Image"]);
    cluster.put(&pod("web", &["quay.io/a/app:1"]));
    let admin = |line: &str| drop(cluster.kubectl(&Vec::from_iter(line.split(' ')), "").exits(0));
    admin("create serviceaccount tenant");
    admin("create role tenant --verb=get,list --resource=pods,configmaps,subscriptions,catalogsources");
    admin("create rolebinding tenant --role=tenant --serviceaccount=default:tenant");
    let tenant = cluster.kubeconfig_of("default", "tenant");
    let audit = || run(&[&AUDIT[..], &["-n", "default"]].concat(), &tenant, &[]);
    eventually("the role", || audit().out.contains("web"));

    let partial = audit().exits(2);
    assert_has(partial.row("web"), &[&mirrored("a/app:1")]);
    let said = partial.out + &partial.err;
    assert_has(&said, &["catalogsources are not known", "namespaces are not known", "forbidden"]);
    assert!(!said.contains("clustercatalogs"), "a kind that does not exist was missed: {said}");
    let manifest = pod("web", &["quay.io/a/app:1"]).to_string();
    let file = cluster.folder.write("pod.json", &manifest);
    let commands = [
        &["check", &file, "--cluster", "--mirror", ROOT][..],
        &["rewrite", &file, "--in-place", "--cluster", "--mirror", ROOT],
        &EXPLAIN,
    ];
    for args in commands {
        assert_has(run(args, &tenant, &[]).exits(2).err, &["error: catalogsources are not known", "--from"]);
    }
    assert_eq!(cluster.folder.read("pod.json"), manifest);

    admin("create clusterrole facts --verb=list --resource=namespaces,catalogsources,images.config.openshift.io");
    admin("create clusterrolebinding facts --clusterrole=facts --serviceaccount=default:tenant");
    eventually("the cluster role", || run(&EXPLAIN, &tenant, &[]).code == 0);
    for args in commands {
        let warnings = run(args, &tenant, &[]).exits(0).err;
        assert_has(warnings, &["warning: appprojects are not known"]);
    }
}

#[test]
fn a_server_that_answers_404_to_everything_is_not_an_empty_cluster() {
    let (folder, mock) = (Folder::new(), Between::http(|_| Response::with_status(404)));
    let clusters = json!([{"name": "c", "cluster": {"server": format!("http://127.0.0.1:{}", mock.port)}}]);
    let contexts = json!([{"name": "c", "context": {"cluster": "c"}}]);
    let file = json!({"current-context": "c", "contexts": contexts, "clusters": clusters});
    let output = run(&AUDIT, &folder.write("kubeconfig", file.to_string()), &[]).exits(2);
    assert_has(output.out + &output.err, &["pods not checked: cannot discover the versions of pods"]);
}

/// The kind's CRD with only these versions served. They all share what is stored.
fn served_at(kind: &str, served: &[&str]) -> Value {
    let mut definition = crds::schemaless(kind);
    let stored = definition["spec"]["versions"][0].take();
    let is_served = served.contains(&text(&stored["name"]));
    let others = served.iter().filter(|version| stored["name"] != **version);
    let others = others.map(|version| with(stored.clone(), json!({"name": version, "storage": false})));
    definition["spec"]["versions"] = others.chain([with(stored.clone(), json!({"served": is_served}))]).collect();
    definition
}

/// Creates the object at this version of its group, as soon as discovery has that.
fn put_at(cluster: &Cluster, version: &str, object: Value) -> Value {
    let api_version = format!("{}/{version}", text(&object["apiVersion"]).split_once('/').unwrap().0);
    let object = with(object, json!({"apiVersion": api_version}));
    eventually(&api_version, || {
        let resources = cluster.request("GET", &format!("/apis/{api_version}"), None).body["resources"].take();
        list(&resources).iter().any(|resource| resource["kind"] == object["kind"])
            && cluster.request("GET", &Cluster::collection(&object), None).status == 200
    });
    cluster.put(&object)
}

#[test]
#[ignore = "needs kube-apiserver; scripts/test runs it"]
fn a_replica_follows_a_fact_from_version_to_version() {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    cluster.prepare(&config);
    let server = cluster.replica(&config, &[]).ready();
    server.await_fact("catalogsources", "absent");
    for (minor, served, expected) in [
        (20, &["v2beta1", "v2"][..], "v2"),
        (21, &["v3"], "v3"),
        (22, &["v3", "v1alpha1"], "v1alpha1"),
        (23, &["v3"], "v3"),
    ] {
        cluster.put(&served_at("CatalogSource", served));
        eventually(&format!("a watch at {expected}"), || {
            let labels = ["apiserver_longrunning_requests{", "\"catalogsources\"", &format!("\"{expected}\"}} 1")];
            let metrics = cluster.kubectl(&["get", "--raw", "/metrics"], "").out;
            metrics.lines().any(|line| labels.iter().all(|label| line.contains(label)))
        });
        put_at(&cluster, expected, red_hat_catalog(minor));
        eventually("the new catalog", || {
            let stored = server.create(&subscription("s", "redhat-operators"));
            text(&stored["spec"]["source"]).ends_with(&minor.to_string())
        });
    }
    assert_eq!(
        server.log().lines().filter(|line| line.contains("absent") && line.contains("catalogsources")).count(),
        1
    );
    cluster.put(&served_at("CatalogSource", &[]));
    server.await_fact("catalogsources", "absent");
}

#[test]
#[ignore = "needs kube-apiserver; scripts/test runs it"]
fn commands_list_fetch_probe_and_patch_at_a_version_that_is_served() {
    let cluster = Arc::new(Cluster::bare(&[]));
    let config = json!({"mirror": ROOT});
    cluster.define(&["CatalogSource", "Subscription"]);
    cluster
        .put_all(&[subscription("s", "redhat-operators"), tracked(subscription("managed", "redhat-operators"), "hub")]);
    let _server = cluster.install(config);
    // The group prefers v3, which has no Subscriptions.
    cluster.put_all(&[
        served_at("CatalogSource", &["v3"]),
        served_at("Subscription", &["v2"]),
        served_at("Image", &["v2"]),
    ]);
    put_at(&cluster, "v3", red_hat_catalog(22));
    put_at(
        &cluster,
        "v2",
        openshift("Image", "cluster", json!({"registrySources": {"allowedRegistries": ["a.example"]}})),
    );
    put_at(&cluster, "v2", subscription("new", RED_HAT));

    assert_has(cluster.mirrorgate(&AUDIT).exits(0).row("s"), &[RED_HAT]);
    let checks = cluster.mirrorgate(&["doctor", "-v"]).out;
    assert_has(checks, &["answered a server-side dry run of a Subscription", "allowedRegistries does not cover"]);
    let repointed = cluster.mirrorgate(&["repoint", "--apply", "--skip-package-check", "-ojson"]).exits(0);
    // One that Argo CD manages is repointed only after a probe.
    for name in ["s", "managed"] {
        assert_eq!(repointed.row(name)["status"], "repointed");
        let stored = cluster.get(&with(subscription(name, ""), json!({"apiVersion": "operators.coreos.com/v2"})));
        assert_eq!(stored["spec"]["source"], RED_HAT);
    }

    for (path, status) in [("/apis/operators.coreos.com", 500), ("/apis/operators.coreos.com/v3", 403)] {
        let behind = cluster.clone();
        let mock = Between::http(move |request| match request.target == path {
            true => Response::with_status(status),
            false => request.pass_to(&behind),
        });
        let refused = run(&EXPLAIN, &kubeconfig_through(&mock, &cluster), &[]).exits(2);
        assert_has(refused.err, &["cannot discover the versions of catalogsources: the mock says"]);
    }
}

#[test]
#[ignore = "needs kube-apiserver; scripts/test runs it"]
fn the_fields_of_a_newer_cluster_survive_the_certificates_writes() {
    let (cluster, config) = (Arc::new(Cluster::bare(&[])), json!({"mirror": ROOT}));
    cluster.put_all(&cluster.prepare(&config));
    let secret = object("v1", "Secret", "mirrorgate", "mirrorgate-tls", Value::Null);
    cluster.put(&with(secret, json!({"type": "kubernetes.io/tls", "data": {"tls.crt": "", "tls.key": ""}})));
    let (behind, written) = (cluster.clone(), Arc::new(Mutex::new(Vec::new())));
    let recorded = written.clone();
    let mock = Between::http(move |request| {
        if request.target.contains("watch=true") {
            return Response::with_status(403);
        }
        recorded.lock().unwrap().extend(request.body.clone().filter(|_| request.method == "PUT"));
        let mut response = request.pass_to(&behind);
        if response.body["metadata"]["name"].is_string() {
            response.body = with(response.body, json!({"newer": 1, "metadata": {"newer": 2}}));
        }
        response
    });
    let args = ["--kubeconfig", &kubeconfig_through(&mock, &cluster), "--tls-self-managed"];
    let _server = Server::spawn(command(), &config.to_string(), &args, None);
    eventually("the three writes", || written.lock().unwrap().len() >= 3);
    let written = written.lock().unwrap().clone();
    for kind in ["Secret", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
        let object = written.iter().find(|object| object["kind"] == kind).unwrap();
        assert_eq!([&object["newer"], &object["metadata"]["newer"]], [1, 2], "{kind}");
        assert!(object["metadata"]["resourceVersion"].is_string(), "{kind} was written without a guard");
    }
}
