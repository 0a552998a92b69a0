//! One run of `kustomize build`.

use super::copies::{Copies, Pool};
use super::stage::{Base, Stage, locate_kustomization};
use crate::checkout::kustomize::Overlay;
use crate::checkout::parallel::Memo;
use crate::checkout::render::helm::Helm;
use crate::checkout::render::location::LocationId;
use crate::checkout::render::output::Output;
use crate::checkout::render::programs::Programs;
use crate::checkout::render::scratch::Scratch;
use crate::checkout::render::sources::Sources;

/// A base, by its folder, its paths and its objects.
type BuildKey = (LocationId, Option<Vec<String>>, Vec<String>, Overlay);

/// Builds kustomizations, each with its overlay only once.
pub struct Kustomize<'k> {
    programs: &'k Programs,
    pool: Pool<'k>,
    sources: &'k Sources<'k>,
    helm: &'k Helm<'k>,
    builds: Memo<BuildKey, Output>,
}

impl<'k> Kustomize<'k> {
    pub fn new(programs: &'k Programs, scratch: &'k Scratch, sources: &'k Sources<'k>, helm: &'k Helm<'k>) -> Self {
        Kustomize { programs, pool: Pool::new(scratch), sources, helm, builds: Memo::default() }
    }

    /// A failure is a gap.
    pub fn build(&self, base: &Base<'_>, overlay: &Overlay) -> Output {
        let (folder, paths, objects) = match base {
            Base::Folder(folder) => (folder, None, Vec::new()),
            Base::Resources(folder, paths) => (folder, Some(paths.clone()), Vec::new()),
            Base::Objects(folder, parts) => (folder, None, parts.iter().map(|part| part.text.clone()).collect()),
        };
        self.builds.get((folder.id(), paths, objects, overlay.clone()), || {
            let mut stage = match self.stage(overlay) {
                Ok(stage) => stage,
                Err(cause) => return Output::failed(cause),
            };
            let title = Some(format!("kustomization {folder}"));
            match stage.build(base) {
                Ok(parts) => {
                    let mut output = Output { title, parts, ..stage.notes };
                    if stage.tests_for_apis {
                        self.add_variants(base, overlay, &mut output);
                    }
                    output
                }
                Err(cause) => {
                    let tried =
                        locate_kustomization(folder).ok().flatten().map_or(Vec::new(), |file| file.user_paths());
                    let Output { gaps, mut downloads, .. } = stage.notes;
                    // The user's own files are now checked as they lie, which reports what they fetch.
                    downloads.retain(|download| download.site.as_ref().is_none_or(|site| site.place.is_none()));
                    Output { title, tried, gaps, downloads, ..Output::default() }.with_gap(cause)
                }
            }
        })
    }

    fn stage<'s>(&'s self, overlay: &'s Overlay) -> Result<Stage<'s>, String> {
        Ok(Stage::new(self.programs, self.sources, self.helm, overlay, Copies::new(&self.pool)?))
    }

    /// Builds it again, for a cluster with the APIs that its charts test for.
    fn add_variants(&self, base: &Base<'_>, overlay: &Overlay, output: &mut Output) {
        let built = self.stage(overlay).and_then(|mut stage| {
            stage.assumes_more_apis = true;
            stage.build(base)
        });
        match built {
            Ok(parts) => output.with_more_apis = parts,
            Err(cause) => output.add_gap(format!("on a cluster with the APIs that its charts test for, {cause}")),
        }
        output.join_variants();
    }
}
