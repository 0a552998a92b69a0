//! The ways that an image takes from its file to a render.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::files::shown;
use super::kustomization::{Kustomization, Step};
use super::workloads::Workload;

/// Routes and the images on them. Overlays that each include the one below twice double the routes at every level.
const MAX_ROUTES: usize = 1_000_000;
const MAX_DEPTH: usize = 100;

/// One file or patch, and the kustomizations that it passes, innermost first.
#[derive(Debug, Clone)]
pub struct Route {
    /// `None` for objects that cannot be read here.
    pub workloads: Option<Rc<[Workload]>>,
    pub steps: Vec<Rc<Step>>,
}

#[derive(Debug, Default)]
pub struct Renders {
    /// Those of each file and folder that has been followed.
    routes: HashMap<PathBuf, Vec<Route>>,
    /// What a kustomization includes.
    pub included: HashSet<PathBuf>,
    /// The folders that are being followed.
    open: Vec<PathBuf>,
    count: usize,
}

impl Route {
    fn start(workloads: Option<Rc<[Workload]>>) -> Option<Route> {
        workloads.as_ref().is_none_or(|all| !all.is_empty()).then_some(Route { workloads, steps: Vec::new() })
    }

    fn workloads(&self) -> &[Workload] {
        self.workloads.as_deref().unwrap_or_default()
    }
}

impl Renders {
    /// The routes that end in `folder`. A component also acts on what was gathered before it, which is `earlier`.
    pub fn through(&mut self, folder: &Path, kustomization: &Kustomization, earlier: Vec<Route>) -> Result<Vec<Route>> {
        let too_many =
            |what: String| format!("{}: {what}; give rewrite the output of kustomize instead", shown(folder).display());
        ensure!(self.open.len() < MAX_DEPTH, too_many(format!("kustomizations are nested over {MAX_DEPTH} deep")));
        self.open.push(folder.into());
        let mut routes = earlier;
        for resource in &kustomization.resources {
            routes.extend(self.of_resource(resource)?);
        }
        routes.extend(kustomization.has_unseen_input.then(|| Route::start(None)).flatten());
        for folder in &kustomization.components {
            if let Some(component) = self.include(folder) {
                routes = self.through(folder, &component, routes)?;
            }
        }
        // A patch does not say which container it hits, and so whether its image is ever pulled.
        let mut below = routes.iter().flat_map(Route::workloads);
        let is_risky = !kustomization.patched.is_empty() && below.any(Workload::is_never_pulled);
        let obstacle = is_risky.then(|| "it may be set on a container whose imagePullPolicy is Never".into());
        let steps = vec![Rc::new(Step { obstacle, ..Step::default() })];
        let patches = kustomization.patched.iter().filter_map(|patched| Route::start(Some(patched.clone())));
        routes.extend(patches.map(|route| Route { steps: steps.clone(), ..route }));
        self.open.pop();
        self.count += 1
            + routes.len()
            + routes.iter().flat_map(Route::workloads).map(|workload| workload.images.len()).sum::<usize>();
        ensure!(
            self.count <= MAX_ROUTES,
            too_many(format!("the overlays reach their images in over {MAX_ROUTES} ways"))
        );
        let step = Rc::new(kustomization.step.clone());
        routes.iter_mut().for_each(|route| route.steps.push(step.clone()));
        Ok(routes)
    }

    fn of_resource(&mut self, path: &Path) -> Result<Vec<Route>> {
        if let Some(routes) = self.routes.get(path) {
            return Ok(routes.clone());
        }
        let routes = match self.include(path) {
            Some(kustomization) => self.through(path, &kustomization, Vec::new())?,
            None => Route::start(Workload::all_in(&path.into()).map(Rc::from)).into_iter().collect(),
        };
        self.routes.insert(path.into(), routes.clone());
        Ok(routes)
    }

    /// `None` for a file, and for a kustomization that is broken or includes itself.
    fn include(&mut self, folder: &Path) -> Option<Kustomization> {
        if self.open.iter().any(|open| open == folder) {
            return None;
        }
        self.included.insert(folder.into());
        Kustomization::read_in(folder)
    }
}
