//! Renders a HelmRelease as helm-controller would install it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::objects::{FluxObjects, ObjectRef};
use super::sources::FluxSources;
use super::values::FluxValues;
use crate::checkout::input::CHART_FILE;
use crate::checkout::kustomize::{Located, Overlay};
use crate::checkout::render::data;
use crate::checkout::render::helm::Release;
use crate::checkout::render::kustomize::Base;
use crate::checkout::render::location::Location;
use crate::checkout::render::output::{Download, Downloaded, Output, Part, RenderedSource};
use crate::checkout::render::renderers::Renderers;
use crate::engine::model::finding::RefType;
use crate::syntax::document::Lenient;
use crate::syntax::document::hash::sha256;
use crate::syntax::reference::wanted_version::WantedVersion;

const MAX_NAME_BYTES: usize = 53;

#[derive(Clone, Copy)]
struct Installation<'f> {
    renderers: Renderers<'f>,
    sources: &'f FluxSources<'f>,
    object: &'f Value,
    flux_objects: &'f dyn FluxObjects,
}

pub fn follow(
    renderers: Renderers<'_>,
    sources: &FluxSources<'_>,
    object: &Value,
    flux_objects: &dyn FluxObjects,
) -> RenderedSource {
    let spec = &object["spec"];
    let installation = Installation { renderers, sources, object, flux_objects };
    let (pointer, name) = if spec["chartRef"].is_object() {
        ("/spec/chartRef", &spec["chartRef"]["name"])
    } else {
        ("/spec/chart/spec/chart", &spec["chart"]["spec"]["chart"])
    };
    let mut notes = Output::default();
    let mut output = installation.render(&mut notes).unwrap_or_else(Output::failed);
    output.take_notes_of(&notes);
    RenderedSource::new(pointer, RefType::Chart, name.text(), Ok(output)).in_namespace(namespace_of(object))
}

fn namespace_of(object: &Value) -> &str {
    object["spec"]["targetNamespace"].text_or(object["metadata"]["namespace"].text())
}

fn name_of(object: &Value) -> String {
    let spec = &object["spec"];
    let own = object["metadata"]["name"].text();
    let name = match (spec["releaseName"].text(), spec["targetNamespace"].text()) {
        ("", "") => own.into(),
        ("", namespace) => format!("{namespace}-{own}"),
        (name, _) => name.into(),
    };
    if name.len() <= MAX_NAME_BYTES {
        return name;
    }
    format!("{}-{}", &name[..name.floor_char_boundary(40)], &sha256(name.as_bytes())[..12])
}

impl Installation<'_> {
    fn render(self, notes: &mut Output) -> Result<Output, String> {
        let spec = &self.object["spec"];
        let (chart, mut release) = self.chart(notes)?;
        release.name = name_of(self.object);
        release.namespace = namespace_of(self.object).into();
        if spec["install"]["crds"] != "Skip" {
            release.switches.push("--include-crds");
        }
        if spec["install"]["disableSchemaValidation"].is_true() {
            release.switches.push("--skip-schema-validation");
        }
        self.add_values(&mut release, notes);
        if !notes.secrets.is_empty() {
            notes.secrets.drop_those_in(&self.open_text(&chart));
        }
        let mut output = self.renderers.helm.render(&chart, &release);
        for post_renderer in spec["postRenderers"].items() {
            self.post_render(&chart, &post_renderer["kustomize"], &mut output);
        }
        Ok(output)
    }

    /// The chart, and a release with its own value files.
    fn chart(self, notes: &mut Output) -> Result<(Location, Release), String> {
        let reference = ObjectRef::new(&self.object["spec"]["chartRef"], self.object);
        let (template, owner) = match reference.kind {
            "" => (&self.object["spec"]["chart"]["spec"], self.object),
            "HelmChart" => reference.find(self.flux_objects).map(|chart| (&chart["spec"], chart))?,
            kind => {
                let release = Release { is_published: kind == "OCIRepository", ..Release::default() };
                return Ok((self.sources.files(&reference, self.flux_objects)?, release));
            }
        };
        let source = ObjectRef::new(&template["sourceRef"], owner);
        let name = template["chart"].scalar();
        if source.kind.is_empty() {
            return Err("it names no source for its chart; add sourceRef".into());
        }
        let is_published = source.kind == "HelmRepository";
        let (root, chart) = if is_published {
            let repository = source.find(self.flux_objects)?;
            let version =
                Some(template["version"].scalar()).filter(|version| !version.is_empty()).unwrap_or("*".into());
            let version = WantedVersion::for_flux_chart(&version);
            let chart = self.renderers.sources.chart(repository["spec"]["url"].text(), &name, &version);
            let is_verified = template["verify"].is_object();
            let wanted = Downloaded::FluxChart { repository: repository.clone(), name, version, is_verified };
            notes.downloads.push(Download { site: None, wanted });
            let chart = chart?;
            (chart.clone(), chart)
        } else {
            let root = self.sources.files(&source, self.flux_objects)?;
            (root.clone(), root.join(name.trim_start_matches('/'))?)
        };
        let mut values = Vec::new();
        for path in data::strings(&template["valuesFiles"]).into_iter().map(|path| path.trim_start_matches('/')) {
            let file =
                if template["ignoreMissingValuesFiles"].is_true() { root.find(path)? } else { Some(root.join(path)?) };
            notes.covered.extend(file.iter().flat_map(Location::user_paths));
            values.extend(file.map(|file| file.read()).transpose()?);
        }
        Ok((chart, Release { is_published, drops_defaults: !values.is_empty(), values, ..Release::default() }))
    }

    /// What cannot be read is a gap in `notes`.
    fn add_values(self, release: &mut Release, notes: &mut Output) {
        let spec = &self.object["spec"];
        let mut values = FluxValues::new(&spec["values"]);
        for field in spec["valuesFrom"].items() {
            let reference = ObjectRef::new(field, self.object);
            let key = field["valuesKey"].text_or("values.yaml");
            let text = reference.data(self.flux_objects).and_then(|data| match data.get(key) {
                None if !reference.is_optional => {
                    Err(format!("{} has no key {key}; correct valuesKey", reference.title()))
                }
                value => Ok(value.map(Lenient::scalar)),
            });
            let text = text.inspect_err(|cause| notes.add_gap(format!("some values were left out: {cause}")));
            let Ok(Some(text)) = text else { continue };
            if reference.is_secret() {
                notes.secrets.add(&text);
            }
            values.add(field, text);
        }
        values.add_to(release);
    }

    /// What names the release's images in the open: its own values, and the defaults of its chart and subcharts.
    fn open_text(self, chart: &Location) -> String {
        let entries = self.renderers.sources.unpacked(chart).and_then(|chart| chart.walk(|_| true)).unwrap_or_default();
        let defaults = entries.into_iter().filter(|entry| [CHART_FILE, "values.yaml"].contains(&entry.name()));
        let texts = defaults.filter_map(|entry| entry.location.ok()?.read().ok());
        texts.chain([self.object["spec"].to_string()]).collect()
    }

    /// If it fails, the objects stay as they were, beside a gap.
    fn post_render(self, chart: &Location, settings: &Value, output: &mut Output) {
        let overlay = Overlay::of_post_renderer(Located::root(settings.clone()));
        if !overlay.may_change_images() {
            return;
        }
        let spares_hooks = self.object["spec"]["postRenderStrategy"] == "nohooks";
        let mut causes = BTreeSet::new();
        for parts in [&mut output.parts, &mut output.with_more_apis] {
            let (hooks, others): (Vec<Part>, Vec<Part>) =
                parts.iter().cloned().partition(|part| spares_hooks && is_hook(part));
            if others.is_empty() {
                continue;
            }
            let built = self.renderers.kustomize.build(&Base::Objects(chart, &others), &overlay);
            if built.gaps.is_empty() {
                *parts = [built.parts, hooks].concat();
            }
            causes.extend(built.gaps.into_iter().map(|gap| gap.cause));
        }
        for cause in causes {
            output.add_gap(format!("its postRenderers were left out: {cause}"));
        }
    }
}

fn is_hook(part: &Part) -> bool {
    data::parse(&part.text, "").is_ok_and(|object| !object["metadata"]["annotations"]["helm.sh/hook"].is_null())
}
