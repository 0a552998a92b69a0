//! The ways that an image takes from its file to a render.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::layer::{Layer, Transform};
use super::workloads::ImageHolder;
use crate::checkout::input::shown;

/// Routes and the images on them. Overlays that each include the one below twice double the routes at every level.
const MAX_ROUTES: usize = 1_000_000;
const MAX_DEPTH: usize = 100;

/// One file or patch, and the kustomizations that it passes, innermost first.
#[derive(Debug, Clone)]
pub struct Route {
    /// `None` for objects that cannot be read here.
    pub holders: Option<Rc<[ImageHolder]>>,
    pub transforms: Vec<Rc<Transform>>,
}

/// Finds routes, and follows each file and folder only once.
#[derive(Debug, Default)]
pub struct RouteFinder {
    /// Those of each file and folder that has been followed.
    routes: HashMap<PathBuf, Vec<Route>>,
    /// What a kustomization includes.
    pub included: HashSet<PathBuf>,
    /// The folders that are being followed.
    open: Vec<PathBuf>,
    count: usize,
}

impl Route {
    fn start(holders: Option<Rc<[ImageHolder]>>) -> Option<Route> {
        holders.as_ref().is_none_or(|all| !all.is_empty()).then_some(Route { holders, transforms: Vec::new() })
    }

    fn holders(&self) -> &[ImageHolder] {
        self.holders.as_deref().unwrap_or_default()
    }
}

impl RouteFinder {
    /// The routes that end in `folder`. A component also acts on what was gathered before it, which is `earlier`.
    pub fn through(&mut self, folder: &Path, layer: &Layer, earlier: Vec<Route>) -> Result<Vec<Route>> {
        let too_many =
            |what: String| format!("{}: {what}; give rewrite the output of kustomize instead", shown(folder).display());
        ensure!(self.open.len() < MAX_DEPTH, too_many(format!("kustomizations are nested over {MAX_DEPTH} deep")));
        self.open.push(folder.into());
        let mut routes = earlier;
        for resource in &layer.resources {
            routes.extend(self.of_resource(resource)?);
        }
        if layer.has_unseen_input {
            routes.extend(Route::start(None));
        }
        for folder in &layer.components {
            if let Some(component) = self.include(folder) {
                routes = self.through(folder, &component, routes)?;
            }
        }
        // A patch does not say which container it hits, and so whether its image is ever pulled.
        let mut below = routes.iter().flat_map(Route::holders);
        let is_risky = !layer.patched.is_empty() && below.any(|holder| holder.is_never_pulled);
        let obstacle = is_risky.then(|| "it may be set on a container whose imagePullPolicy is Never".into());
        let transforms = vec![Rc::new(Transform { obstacle, ..Transform::default() })];
        let patches = layer.patched.iter().filter_map(|patched| Route::start(Some(patched.clone())));
        routes.extend(patches.map(|route| Route { transforms: transforms.clone(), ..route }));
        self.open.pop();
        self.count +=
            1 + routes.len() + routes.iter().flat_map(Route::holders).map(|holder| holder.images.len()).sum::<usize>();
        ensure!(
            self.count <= MAX_ROUTES,
            too_many(format!("the overlays reach their images in over {MAX_ROUTES} ways"))
        );
        let transform = Rc::new(layer.transform.clone());
        for route in routes.iter_mut() {
            route.transforms.push(transform.clone());
        }
        Ok(routes)
    }

    fn of_resource(&mut self, path: &Path) -> Result<Vec<Route>> {
        if let Some(routes) = self.routes.get(path) {
            return Ok(routes.clone());
        }
        let routes = match self.include(path) {
            Some(layer) => self.through(path, &layer, Vec::new())?,
            None => Route::start(ImageHolder::all_in(&path.into()).map(Rc::from)).into_iter().collect(),
        };
        self.routes.insert(path.into(), routes.clone());
        Ok(routes)
    }

    /// `None` for a file, and for a kustomization that is broken or includes itself.
    fn include(&mut self, folder: &Path) -> Option<Layer> {
        if self.open.iter().any(|open| open == folder) {
            return None;
        }
        self.included.insert(folder.into());
        Layer::read_in(folder, None)
    }
}
