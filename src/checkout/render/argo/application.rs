//! Renders an Application's sources as Argo CD's repo server does.

use serde_json::Value;

use super::directory;
use super::release::HelmSource;
use super::variables::{Variables, revision_of};
use crate::checkout::input::CHART_FILE;
use crate::checkout::kustomize::{Located, Overlay};
use crate::checkout::render::data;
use crate::checkout::render::helm::chart_paths;
use crate::checkout::render::kustomize::{Base, locate_kustomization};
use crate::checkout::render::location::Location;
use crate::checkout::render::output::{Output, RenderedSource};
use crate::checkout::render::renderers::Renderers;
use crate::engine::model::finding::RefType;
use crate::syntax::document::text::shell_word;
use crate::syntax::document::{Lenient, map_in};
use crate::syntax::reference::glob;
use crate::syntax::reference::wanted_version::WantedVersion;

const TOOLS: [&str; 4] = ["helm", "kustomize", "directory", "plugin"];

pub fn follow(renderers: Renderers<'_>, application: &Value) -> Vec<RenderedSource> {
    let step = |(pointer, source): (String, &Value)| {
        let url = source["repoURL"].text().trim_end_matches('/');
        let chart = source["chart"].text();
        let output = render(renderers, application, source);
        let step = match chart {
            "" => RenderedSource::new(&(pointer + "/repoURL"), RefType::Git, url, output),
            chart => RenderedSource::new(&(pointer + "/repoURL"), RefType::Chart, &format!("{url}/{chart}"), output),
        };
        step.in_namespace(application["spec"]["destination"]["namespace"].text())
    };
    sources_of(&application["spec"]).into_iter().map(step).collect()
}

/// Those that deploy something, each with its pointer.
fn sources_of(spec: &Value) -> Vec<(String, &Value)> {
    let dry_source = &spec["sourceHydrator"]["drySource"];
    if dry_source.is_object() {
        return vec![("/spec/sourceHydrator/drySource".into(), dry_source)];
    }
    if spec["sources"].items().is_empty() {
        return vec![("/spec/source".into(), &spec["source"])];
    }
    let deploys = |source: &Value| !source["path"].is_blank() || !source["chart"].is_blank() || is_oci(source);
    let sources = spec["sources"].items().iter().enumerate().filter(|(_, source)| deploys(source));
    sources.map(|(index, source)| (format!("/spec/sources/{index}"), source)).collect()
}

fn is_oci(source: &Value) -> bool {
    source["repoURL"].text().starts_with("oci://")
}

fn render(renderers: Renderers<'_>, application: &Value, source: &Value) -> Result<Output, String> {
    let (root, folder) = locate(renderers, source)?;
    let mut notes = Output::default();
    let source = &with_overrides(source, &folder, application["metadata"]["name"].text(), &mut notes)?;
    let variables = Variables { application, source, sources: renderers.sources };
    let tool = match tool_of(source, &folder)? {
        "plugin" => in_place_of_plugin(renderers, source["plugin"]["name"].text(), &folder)?,
        tool => tool,
    };
    let mut output = match tool {
        "helm" => match (HelmSource { variables, chart: &folder, root: &root }).release(&mut notes) {
            Ok(release) => renderers.helm.render(&folder, &release),
            Err(cause) => Output { covered: chart_paths(&folder), ..Output::failed(cause) },
        },
        "kustomize" => renderers.kustomize.build(&Base::Folder(&folder), &overlay(variables)),
        _ => directory::read(renderers.listings, &folder, &source["directory"])?,
    };
    output.take_notes_of(&notes);
    if output.gaps.is_empty() && output.parts.iter().all(|part| part.text.trim().is_empty()) {
        let name = application["metadata"]["name"].text();
        renderers.sources.warn(format!("the Application {name} deploys nothing from {folder}"));
    }
    Ok(output)
}

/// The root of the source, and the folder to render.
fn locate(renderers: Renderers<'_>, source: &Value) -> Result<(Location, Location), String> {
    let url = source["repoURL"].text();
    let chart = source["chart"].text();
    let version = WantedVersion::for_helm(&source["targetRevision"].scalar());
    if url.is_empty() {
        return Err("it names no repository; add repoURL".into());
    }
    if !chart.is_empty() {
        // Beside an `oci://` URL, Argo CD ignores `chart`. People write it for the URL's last part, or for the next one.
        let is_named_twice = is_oci(source) && url.trim_end_matches('/').ends_with(&format!("/{chart}"));
        let folder = if is_named_twice {
            renderers.sources.artifact(url, &version, None)?
        } else {
            renderers.sources.chart(url, chart, &version)?
        };
        return Ok((folder.clone(), folder));
    }
    let root = if is_oci(source) {
        renderers.sources.artifact(url, &version, None)?
    } else {
        renderers.sources.repository(url, &revision_of(source))?
    };
    let folder = root.join(source["path"].scalar())?;
    Ok((root, folder))
}

/// The source, as the `.argocd-source` files in its folder change it.
fn with_overrides(source: &Value, folder: &Location, application: &str, notes: &mut Output) -> Result<Value, String> {
    let mut source = source.clone();
    for name in [".argocd-source.yaml".into(), format!(".argocd-source-{application}.yaml")] {
        let Some(file) = folder.find(name)? else { continue };
        notes.covered.extend(file.user_paths());
        let mut patch = data::parse(&file.read()?, file)?;
        map_in(&mut patch).retain(|key, _| TOOLS.contains(&key.as_str()));
        json_patch::merge(&mut source, &patch);
    }
    Ok(source)
}

fn in_place_of_plugin(renderers: Renderers<'_>, name: &str, folder: &Location) -> Result<&'static str, String> {
    let tool = tool_of(&Value::Null, folder)?;
    let cause = "it uses a plug-in, and none is run; pipe its output to `mirrorgate check -`";
    if tool == "directory" {
        return Err(cause.into());
    }
    if !renderers.plain_plugins.iter().any(|pattern| glob::matches(pattern, name)) {
        let name = shell_word(if name.is_empty() { "*" } else { name });
        return Err(format!("{cause}, or give --plain-plugin {name} if it changes no reference of {tool}'s"));
    }
    Ok(tool)
}

fn tool_of(source: &Value, folder: &Location) -> Result<&'static str, String> {
    // Argo CD drops settings that are empty, but for a plug-in's.
    let is_named = |tool: &&str| if *tool == "plugin" { source[tool].is_object() } else { !source[tool].is_blank() };
    match TOOLS.into_iter().filter(is_named).collect::<Vec<_>>()[..] {
        [first, second, ..] => Err(format!("it has both `{first}` and `{second}`, which Argo CD refuses; remove one")),
        [named] => Ok(named),
        [] if !source["chart"].is_blank() => Ok("helm"),
        [] if locate_kustomization(folder)?.is_some() => Ok("kustomize"),
        [] if folder.has(CHART_FILE) => Ok("helm"),
        [] => Ok("directory"),
    }
}

/// Argo CD fills its variables into the images and the labels.
fn overlay(variables: Variables<'_>) -> Overlay {
    let mut options = variables.source["kustomize"].clone();
    let fill = |value: &mut Value| *value = variables.fill(&value.scalar()).into();
    if let Some(Value::Array(images)) = options.get_mut("images") {
        images.iter_mut().for_each(fill);
    }
    if let Some(Value::Object(labels)) = options.get_mut("commonLabels") {
        labels.values_mut().for_each(fill);
    }
    Overlay::of_argo(Located::root(options))
}
