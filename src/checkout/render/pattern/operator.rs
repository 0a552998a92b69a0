//! The root Applications of a Pattern: patterns-operator's for its own cluster, and ACM's for each managed group.

use std::collections::{HashSet, VecDeque};

use serde_json::{Map, Value, json};

use crate::checkout::input::GLOBAL_VALUES;
use crate::checkout::render::data;
use crate::checkout::render::helm::MissingKey;
use crate::checkout::render::limits::{MAX_GENERATED, MAX_NESTING};
use crate::checkout::render::location::Location;
use crate::checkout::render::output::{Output, Part, RenderedSource};
use crate::checkout::render::renderers::Renderers;
use crate::checkout::render::sources::Revision;
use crate::engine::decide::rules::pattern::{CLUSTER_GROUP_VERSION, DEFAULT_CHARTS, GITEA_VERSION};
use crate::engine::model::finding::RefType;
use crate::syntax::document::Lenient;

const ARGO_NAMESPACE: &str = "vp-gitops";
const VERSION_IF_UNKNOWN: &str = "4.22";

pub fn follow(renderers: Renderers<'_>, pattern: &Value) -> RenderedSource {
    let git = &pattern["spec"]["gitSpec"];
    // With an origin, the target is a copy of it on a Git server that the operator installs.
    let url = git["originRepo"].text_or(git["targetRepo"].text());
    let output = renderers.sources.repository(url, &Revision::of_argo(git["targetRevision"].text(), ""));
    let output = output.and_then(|root| Operator::new(renderers, pattern, url, root).applications());
    RenderedSource::new("/spec/gitSpec/targetRepo", RefType::Git, url, output)
}

struct Operator<'o> {
    renderers: Renderers<'o>,
    pattern: &'o Value,
    url: &'o str,
    root: Location,
    /// OpenShift's.
    version: String,
}

impl<'o> Operator<'o> {
    fn new(renderers: Renderers<'o>, pattern: &'o Value, url: &'o str, root: Location) -> Self {
        let version = renderers.target.version.map(|version| version.to_string()).unwrap_or_else(|| {
            renderers
                .sources
                .warn(format!("patterns were rendered for OpenShift {VERSION_IF_UNKNOWN}; give --cluster-version"));
            VERSION_IF_UNKNOWN.into()
        });
        Operator { renderers, pattern, url, root, version }
    }

    fn applications(&self) -> Result<Output, String> {
        let spec = &self.pattern["spec"];
        let mut output = Output::default();
        let own = spec["variant"].text_or(spec["clusterGroupName"].text_or("default"));
        // Each with its entry of `managedClusterGroups`. A managed group may be a hub of others.
        let mut groups = VecDeque::from([(own.to_owned(), Value::Null)]);
        let mut seen = HashSet::new();
        while seen.len() < MAX_GENERATED
            && let Some((group, managed)) = groups.pop_front()
        {
            if !seen.insert(group.clone()) {
                continue;
            }
            match self.group(&group, &managed, &mut output) {
                Ok(values) => {
                    let listed = &values["clusterGroup"]["managedClusterGroups"];
                    let entries = listed.items().iter().chain(listed.entries().map(|(_, entry)| entry));
                    groups.extend(
                        entries.filter(|it| !it["name"].is_blank()).map(|it| (it["name"].scalar(), it.clone())),
                    );
                }
                Err(cause) => output.add_gap(format!("the cluster group {group} was left out: {cause}")),
            }
        }
        if !groups.is_empty() {
            output.add_gap(format!("it has over {MAX_GENERATED} cluster groups; split it"));
        }
        if !spec["gitSpec"]["originRepo"].is_blank() {
            let source = json!({"repoURL": DEFAULT_CHARTS, "chart": "gitea", "targetRevision": GITEA_VERSION});
            let text = application("gitea-in-cluster", "vp-gitea", json!({"source": source}));
            output.parts.push(Part { text, is_assumed: true, ..Part::default() });
        }
        Ok(output)
    }

    /// Adds the group's Application to `output`, and returns its merged values.
    fn group(&self, group: &str, managed: &Value, output: &mut Output) -> Result<Value, String> {
        let mut paths = self.value_files(group);
        let mut values = json!({});
        let mut own_file = None;
        let extras = if managed.is_null() { &self.pattern["spec"] } else { managed };
        let extras = data::strings(&extras["extraValueFiles"]).into_iter();
        paths.extend(extras.map(|path| path.trim_start_matches("$patternref").trim_start_matches('/').to_owned()));
        for (index, path) in paths.iter().enumerate() {
            let Some(file) = self.root.find(path)? else { continue };
            output.covered.extend(file.user_paths());
            let own_values = data::parse(&file.read()?, &file)?;
            if own_values.is_object() {
                data::merge(&mut values, &own_values);
            }
            own_file = Some(file).filter(|_| index == 1).or(own_file);
        }
        if own_file.is_none() {
            output.add_gap(format!(
                "{} has no {} for the cluster group {group}; add it, or correct the name",
                self.root, paths[1]
            ));
        }
        let parameters = self.parameters(group, managed);
        if managed.is_null() {
            paths.extend(self.shared_value_files(&values, &parameters)?);
        }
        let name = format!("{}-{group}", self.pattern["metadata"]["name"].text());
        let sources = self.sources(managed, &paths, &parameters);
        let text = application(&name, self.pattern["metadata"]["namespace"].text(), sources);
        output.parts.push(Part { text, file: own_file.and_then(|file| file.user_file()), ..Part::default() });
        Ok(values)
    }

    /// The group's own is the second.
    fn value_files(&self, group: &str) -> Vec<String> {
        let platform = &self.renderers.target.platform;
        let version = &self.version;
        let folder = if self.has_variants() { format!("variants/{group}/") } else { String::new() };
        let names = [
            group.into(),
            platform.clone(),
            format!("{platform}-{version}"),
            format!("{platform}-{group}"),
            format!("{version}-{group}"),
            self.cluster_name().into(),
        ];
        [GLOBAL_VALUES.into()].into_iter().chain(names.map(|name| format!("{folder}values-{name}.yaml"))).collect()
    }

    /// Their names are Helm templates.
    fn shared_value_files(&self, values: &Value, parameters: &Map<String, Value>) -> Result<Vec<String>, String> {
        let templates = data::strings(&values["clusterGroup"]["sharedValueFiles"]);
        let mut values = values.clone();
        for (name, value) in parameters {
            data::merge(
                &mut values,
                &name.rsplitn(MAX_NESTING, '.').fold(value.clone(), |inner, key| json!({key: inner})),
            );
        }
        let filled = self
            .renderers
            .helm
            .fill(&templates, &[json!({"Values": values})], MissingKey::Zero)?
            .pop()
            .unwrap_or_default();
        let paths = templates.iter().filter_map(|template| filled.get(*template));
        Ok(paths.map(|path| path.trim_start_matches('/').to_owned()).collect())
    }

    fn parameters(&self, group: &str, managed: &Value) -> Map<String, Value> {
        let spec = &self.pattern["spec"];
        let metadata = &self.pattern["metadata"];
        let target = self.renderers.target;
        let global = json!({
            "pattern": metadata["name"],
            "namespace": metadata["namespace"].text(),
            "repoURL": self.url,
            "originURL": spec["gitSpec"]["originRepo"].text(),
            "targetRevision": spec["gitSpec"]["targetRevision"].text_or("HEAD"),
            "hubClusterDomain": target.domain,
            "localClusterDomain": target.domain,
            "clusterDomain": target.domain.split_once('.').map_or("", |(_, rest)| rest),
            "clusterVersion": self.version,
            "clusterPlatform": target.platform,
            "localClusterName": self.cluster_name(),
            "privateRepo": !spec["gitSpec"]["tokenSecret"].is_blank(),
            "multiSourceSupport": self.is_multi_source(),
            "multiSourceRepoUrl": spec["multiSourceConfig"]["helmRepoUrl"].text_or(DEFAULT_CHARTS),
            "multiSourceTargetRevision": self.chart_version(),
            "experimentalCapabilities": spec["experimentalCapabilities"].text(),
            "gitOpsSubNamespace": "openshift-gitops-operator",
            "vpArgoNamespace": ARGO_NAMESPACE,
        });
        let mut parameters = data::flattened(&json!({"global": global}));
        if self.has_variants() {
            parameters.insert("global.vpNewFolderDir".into(), "true".into());
        }
        if managed.is_object() {
            parameters.insert("clusterGroup.name".into(), group.into());
        }
        parameters.extend(by_name(&spec["extraParameters"]).into_iter().chain(by_name(&managed["helmOverrides"])));
        parameters
    }

    /// The part of the Application's spec that holds `source` or `sources`.
    fn sources(&self, managed: &Value, value_files: &[String], parameters: &Map<String, Value>) -> Value {
        let spec = &self.pattern["spec"];
        let prefix = if self.is_multi_source() { "$patternref" } else { "" };
        let helm = json!({
            "ignoreMissingValueFiles": true,
            "valueFiles": Vec::from_iter(value_files.iter().map(|path| format!("{prefix}/{path}"))),
            "parameters": Vec::from_iter(parameters.iter().map(|(name, value)| json!({"name": name, "value": value}))),
            "fileParameters": managed["fileParameters"],
            "valuesObject": {"extraParametersNested": by_name(&spec["extraParameters"])},
        });
        let url = managed["repoURL"].text_or(self.url);
        let revision = managed["targetRevision"].text_or(spec["gitSpec"]["targetRevision"].text_or("HEAD"));
        if !self.is_multi_source() {
            return json!({"source": {"repoURL": url, "targetRevision": revision, "path": managed["path"].text_or("common/clustergroup"), "helm": helm}});
        }
        let settings = &spec["multiSourceConfig"];
        let chart = match settings["clusterGroupGitRepoUrl"].text() {
            "" => json!({
                "repoURL": settings["helmRepoUrl"].text_or(DEFAULT_CHARTS),
                "chart": "clustergroup",
                "targetRevision": self.chart_version(),
                "helm": helm,
            }),
            url => json!({
                "repoURL": url,
                "path": ".",
                "targetRevision": settings["clusterGroupChartGitRevision"].text_or("main"),
                "helm": helm,
            }),
        };
        json!({"sources": [{"repoURL": url, "targetRevision": revision, "ref": "patternref"}, chart]})
    }

    fn chart_version(&self) -> String {
        let written = Some(self.pattern["spec"]["multiSourceConfig"]["clusterGroupChartVersion"].scalar());
        written.filter(|version| !version.is_empty()).unwrap_or(default_chart_version(&self.root).into())
    }

    fn is_multi_source(&self) -> bool {
        self.pattern["spec"]["multiSourceConfig"]["enabled"] != false
    }

    fn has_variants(&self) -> bool {
        self.root.path().join("variants").is_dir()
    }

    fn cluster_name(&self) -> &str {
        self.renderers.target.domain.split('.').nth(1).unwrap_or_default()
    }
}

fn by_name(parameters: &Value) -> Map<String, Value> {
    parameters
        .items()
        .iter()
        .map(|parameter| (parameter["name"].scalar(), parameter["value"].scalar().into()))
        .collect()
}

fn application(name: &str, destination: &str, mut spec: Value) -> String {
    spec["project"] = "default".into();
    spec["destination"] = json!({"name": "in-cluster", "namespace": destination});
    let metadata = json!({"name": name, "namespace": ARGO_NAMESPACE});
    json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec}).to_string()
}

pub fn default_chart_version(root: &Location) -> &'static str {
    let has_old_layout = root.path().join("common/operator-install").is_dir();
    if has_old_layout { "0.8.*" } else { CLUSTER_GROUP_VERSION }
}
