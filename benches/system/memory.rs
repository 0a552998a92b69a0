//! Resident memory, with real watches running.

use std::time::{Duration, Instant};

use crate::load::{Target, body};
use crate::measure::{Goals, capped, mebibytes, run};
use crate::support::objects::*;
use crate::support::*;

fn in_parallel(count: usize, threads: usize, work: impl Fn(usize) + Sync) {
    let work = &work;
    std::thread::scope(|scope| {
        (0..threads).for_each(|first| drop(scope.spawn(move || (first..count).step_by(threads).for_each(work))));
    });
}

pub fn under_load(goals: &mut Goals) {
    let (cluster, config) = (Cluster::new(), json!({"mirror": ROOT}));
    cluster.put(&red_hat_catalog(22));
    let installed = cluster.install(config.clone());
    std::thread::sleep(Duration::from_secs(15));
    // Not VmRSS, which also counts the pages of the binary. Those are shared, and the kernel can drop them.
    let idle_heap = mebibytes(installed.process.0.id(), "RssAnon");
    assert!(idle_heap > 0.0, "the server has ended");
    goals.at_most("idle heap, MiB", idle_heap, 8.0);

    let server = cluster.replica(&config, &[]).ready();
    let target = Target::for_server(&server);
    let request = target.request(&body("typical"));
    let open = |_| {
        let mut connection = target.connect();
        connection.send(&request);
        connection
    };
    let mut connections: Vec<_> = (0..1000).map(open).collect();
    for _ in 0..5 {
        connections.iter_mut().for_each(|connection| drop(connection.receive()));
        connections.iter_mut().for_each(|connection| connection.send(&request));
    }
    goals.at_most("peak with 1,000 busy connections, MiB", mebibytes(target.pid, "VmHWM"), 64.0);

    for count in [200, 500] {
        let server = cluster.replica(&config, &[]).ready();
        let target = Target::for_server(&server);
        let request = target.request(&body("large"));
        in_parallel(count, count, |_| {
            let mut connection = target.connect();
            for _ in 0..20 {
                connection.send(&request);
                connection.receive();
            }
        });
        goals.at_most(
            &format!("peak with {count} connections that send large Pods, MiB"),
            mebibytes(target.pid, "VmHWM"),
            64.0,
        );
    }

    let filler = json!({"name": "VARIABLE", "value": "x".repeat(70)});
    let by_environment = with(
        pod("p", &[]),
        json!({"spec": {"containers": [{"name": "c", "image": "a", "env": vec![filler; 30_000]}]}}),
    );
    let by_annotation = annotated(pod("p", &["a"]), "big", &"\"".repeat(1_500_000));
    let by_status =
        with(acm("a", "own"), json!({"status": {"resources": vec![json!({"kind": "Pod", "name": "a"}); 115_000]}}));
    for (name, object) in [
        ("Pod's environment", by_environment),
        ("Pod's annotation", by_annotation),
        ("Application's status", by_status),
    ] {
        let server = cluster.replica(&config, &[]).ready();
        let (target, body) = (Target::for_server(&server), review(&object).to_string().into_bytes());
        assert!(body.len() >= 2_990_000);
        in_parallel(64 * 3, 64, |_| assert!(target.ask(&body)["patch"].is_string()));
        goals.at_most(&format!("peak with 64 bodies of 3 MB ({name}), MiB"), mebibytes(target.pid, "VmHWM"), 64.0);
    }
}

/// What they are, how many, in how many namespaces, and the one of each name.
type Objects<'o> = (&'o str, usize, usize, &'o dyn Fn(&str) -> Value);

/// A replica that has watched each kind of object arrive, and a new one that lists them all.
pub fn with_oversized_facts(goals: &mut Goals) {
    let (cluster, config) = (Cluster::bare(&[]), json!({"mirror": ROOT}));
    ["AppProject", "CatalogSource", "ImagePolicy", "Pattern"].iter().for_each(|kind| cluster.define_schemaless(kind));
    cluster.put(&red_hat_catalog(22));
    cluster.prepare(&config);
    let args = ["--kubeconfig", &cluster.kubeconfig_of("mirrorgate", "mirrorgate")];
    let replica = || Server::spawn(capped(), &config.to_string(), &args, None).ready();
    let old = replica();
    let policy = |name: &str, count| {
        let scopes = Vec::from_iter((0..count).map(|index| format!("a.example/{index}")));
        object("config.openshift.io/v1", "ImagePolicy", "", name, json!({"scopes": scopes}))
    };
    let cases: [Objects<'_>; 5] = [
        ("AppProjects of 1.2 MB", 4, 1, &|name| project(name, &vec!["a"; 300_000])),
        ("CatalogSources with images of 1 MB", 45, 1, &|name| catalog(name, &"a".repeat(1_000_000))),
        ("AppProjects that just fit, in 20 namespaces", 400, 20, &|name| project(name, &vec!["a"; 4000])),
        ("ImagePolicies that just fit, in 20 namespaces", 400, 20, &|name| policy(name, 380)),
        ("CatalogSources, in 20 namespaces", 6000, 20, &|name| catalog(name, &"a".repeat(500))),
    ];
    (0..20).for_each(|index| drop(cluster.put(&namespace(&format!("team-{index}")))));
    for (name, count, namespaces, object) in cases {
        for index in 0..count {
            cluster.put(&within(&format!("team-{}", index % namespaces), object(&format!("o{count}-{index}"))));
        }
        let new = replica();
        ["appprojects", "patterns"].iter().for_each(|source| new.await_fact(source, "known"));
        assert!(new.metric("facts_left_out", &[]) > 0.0);
        let peaks = [&old, &new].map(|server| {
            assert_eq!(server.create(&subscription("s", "redhat-operators"))["spec"]["source"], RED_HAT);
            mebibytes(server.process.0.id(), "VmHWM")
        });
        goals.at_most(&format!("with {count} {name} more, peak MiB"), peaks[0].max(peaks[1]), 64.0);
    }
}

/// Two replicas come back to Pods that were all born while they were away.
pub fn with_stuck_pods(goals: &mut Goals) {
    let (cluster, config, mut total) = (Cluster::bare(&[]), json!({"mirror": ROOT}), 0);
    cluster.prepare(&config);
    (0..50).for_each(|index| drop(cluster.put(&namespace(&format!("team-{index}")))));
    for count in [1_000, 10_000] {
        in_parallel(count, 8, |index| {
            let pod = stuck(&format!("web-{count}-{index}"), "quay.io/shop/web:1", "no such host");
            cluster.put(&within(&format!("team-{}", index % 50), pod));
        });
        total += count;
        let (started, servers) = (Instant::now(), [(); 2].map(|()| cluster.replica(&config, &[]).ready()));
        let healed = || servers.iter().map(|server| server.log().matches(" healed ").count()).sum::<usize>();
        while healed() < count && started.elapsed() < Duration::from_secs(900) {
            std::thread::sleep(Duration::from_secs(1));
        }
        assert_eq!(healed(), count, "each Pod is healed, and by one replica");
        let peak = servers.iter().map(|server| mebibytes(server.process.0.id(), "VmHWM")).fold(0.0, f64::max);
        let seconds = started.elapsed().as_secs();
        goals.at_most(&format!("{count} of {total} Pending Pods healed in {seconds} s, peak MiB"), peak, 64.0);
    }
}

pub fn with_a_large_cluster(goals: &mut Goals) {
    let (cluster, config) = (Cluster::new(), json!({"mirror": ROOT}));
    in_parallel(10_000, 8, |index| {
        drop(cluster.put(&labelled(namespace(&format!("team-{index}")), "mirrorgate.io/mode", "audit")))
    });
    in_parallel(200, 8, |index| drop(cluster.put(&red_hat_catalog(index as u32))));
    cluster.prepare(&config);
    let server = cluster.replica(&config, &[]).ready();
    server.await_fact("packagemanifests", "known");
    assert_has(
        server.warnings(&within("team-9999", subscription("s", "redhat-operators"))),
        &["would rewrite", "v4-199"],
    );
    goals.at_most(
        "peak with 10,000 labelled namespaces and 200 catalogs, MiB",
        mebibytes(server.process.0.id(), "VmHWM"),
        64.0,
    );

    audit_of_many_pods(&cluster, goals);
}

/// Ten Pods for each Deployment, whose template has other images, so that every template has results of its own.
fn audit_of_many_pods(cluster: &Cluster, goals: &mut Goals) {
    let typical = serde_json::from_slice::<Value>(&body("typical")).unwrap()["request"]["object"].take();
    let place = |deployment: usize| (format!("team-{}", deployment % 100), format!("checkout-{deployment}"));
    in_parallel(2_000, 8, |index| {
        let ((namespace, name), images) = (place(index), ["quay.io/shop/a:2", "quay.io/shop/b:2", "quay.io/shop/c:2"]);
        cluster.put(&within(&namespace, workload("apps/v1", "Deployment", &name, &images)));
        let set = within(&namespace, workload("apps/v1", "ReplicaSet", &name, &images));
        cluster.put(&owned_by(set, "apps/v1", "Deployment", &name));
    });
    in_parallel(20_000, 8, |index| {
        let (namespace, set) = place(index / 10);
        let metadata = json!({"name": format!("checkout-{index}"), "namespace": namespace, "managedFields": null});
        let pod = with(typical.clone(), json!({"metadata": metadata, "status": null}));
        cluster.put(&owned_by(pod, "apps/v1", "ReplicaSet", &set));
    });
    cluster.define_other("wgpolicyk8s.io", "v1alpha2", "PolicyReport", true);
    // The one unchanged image is that of mirrorgate's own Deployment, which SARIF leaves out.
    let totals = "24001 objects: 60000 to rewrite, 6000 deferred, 1 unchanged";
    for (flags, mark, count) in [
        (&["-ojson"][..], "\"outcome\"", 66_001),
        (&["-otext"], totals, 1),
        (&["-osarif"], "\"ruleId\"", 66_000),
        (&["-ojunit"], "<testcase ", 66_001),
        (&["-ohtml"], totals, 1),
        (&["-ojunit", "--publish"], "<testcase ", 66_001),
    ] {
        let audit = run(&[&["audit", "--kubeconfig", &cluster.folder.path("admin")], flags].concat());
        assert_eq!(String::from_utf8(audit.output).unwrap().matches(mark).count(), count, "{flags:?}");
        let name = format!("audit {} of 20,000 Pods in {:.1} s, peak MiB", flags.join(" "), audit.seconds);
        goals.at_most(&name, audit.peak_mebibytes, 100.0);
    }
}
