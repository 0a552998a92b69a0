//! Packed charts and OCI layers.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::limits::Copied;
use super::location::is_downward;
use super::scratch::write_file;

/// Calls `visit` with each file's path and content. Links are left out, as Helm and Flux leave them out.
pub fn each_file(
    archive: &[u8],
    copied: &mut Copied,
    mut visit: impl FnMut(&Path, Vec<u8>, &mut Copied) -> Result<ControlFlow<()>, String>,
) -> Result<(), String> {
    let broken = |error: std::io::Error| format!("it is no readable .tgz file ({error}); pack it again");
    // The library holds a file's long name whole, before any size has been counted.
    let mut archive = tar::Archive::new(MultiGzDecoder::new(archive).take(Copied::MAX_ARCHIVE_BYTES));
    for entry in archive.entries().map_err(broken)? {
        let mut entry = entry.map_err(broken)?;
        copied.add_file(entry.size())?;
        // Helm reads an entry of any type that has content, and takes a backslash for a slash.
        let kind = entry.header().entry_type();
        if !kind.is_file() && (entry.size() == 0 || kind.is_pax_global_extensions()) {
            continue;
        }
        let path = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        let path = Path::new(&path).components().collect::<PathBuf>();
        let mut content = Vec::new();
        if !is_downward(&path) {
            return Err(format!("it holds {}, which leads out of it; pack it again", path.display()));
        }
        entry.read_to_end(&mut content).map_err(broken)?;
        if visit(&path, content, copied)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// For a program to read at once, so nothing is compressed.
pub fn pack(files: &[(PathBuf, Vec<u8>)]) -> Result<Vec<u8>, String> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::none()));
    let added = files.iter().try_for_each(|(path, content)| {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, path, content.as_slice())
    });
    added
        .and_then(|()| archive.into_inner()?.finish())
        .map_err(|error| format!("it has a bad entry ({error}); pack it again"))
}

pub fn unpack(archive: &[u8], into: &Path) -> Result<(), String> {
    each_file(archive, &mut Copied::default(), |path, content, _| {
        write_file(&into.join(path), content).map(ControlFlow::Continue)
    })
}

/// Leaves out the one folder that holds a chart's files.
pub fn unpack_chart(archive: &[u8], into: &Path) -> Result<(), String> {
    each_file(archive, &mut Copied::default(), |path, content, _| {
        let inside = inside_chart(path);
        let is_in_folder = inside != Path::new("");
        if is_in_folder { write_file(&into.join(inside), content) } else { Ok(()) }.map(ControlFlow::Continue)
    })
}

/// The text of a packed chart's Chart.yaml.
pub fn chart_file(archive: &[u8]) -> Result<String, String> {
    let mut found = None;
    each_file(archive, &mut Copied::default(), |path, content, _| {
        if inside_chart(path) != Path::new(crate::checkout::input::CHART_FILE) {
            return Ok(ControlFlow::Continue(()));
        }
        found = Some(String::from_utf8_lossy(&content).into_owned());
        Ok(ControlFlow::Break(()))
    })?;
    found.ok_or("it holds no Chart.yaml; pack it with `helm package`".into())
}

fn inside_chart(path: &Path) -> &Path {
    let mut components = path.strip_prefix(".").unwrap_or(path).components();
    components.next();
    components.as_path()
}
