//! From the name of a mesh in a URDF to its file.

use std::path::{Path, PathBuf};
use std::{env, fs};

use percent_encoding::percent_decode_str;

use crate::text::decode;
use crate::xml::Element;

/// How far below a folder of `ROS_PACKAGE_PATH` a package may lie.
const LEVELS: usize = 3;

/// The folders of packages, by their names.
#[derive(Debug, Clone, Default)]
pub struct Packages(pub Vec<(String, PathBuf)>);

impl Packages {
    /// The file that an address names in a file of this folder, or where it was looked for and the
    /// cure.
    ///
    /// `package://NAME/` is looked for here, then in that folder and those above it, and then on
    /// ROS's paths.
    pub fn find(&self, address: &str, folder: &Path) -> Result<PathBuf, String> {
        let written = address.replace('\\', "/");
        let Some(rest) = ["package://", "model://"].iter().find_map(|it| written.strip_prefix(it))
        else {
            let path = written.strip_prefix("file://").unwrap_or(&written);
            let decoded = percent_decode_str(path).decode_utf8_lossy();
            let found =
                [path, &decoded].map(|it| folder.join(it)).into_iter().find(|it| it.exists());
            return found.ok_or_else(|| {
                format!("there is no {}; correct the path", folder.join(path).display())
            });
        };
        let (name, inside) = rest.trim_start_matches('/').split_once('/').unwrap_or((rest, ""));
        let inside = inside.trim_start_matches('/');
        if let Some((_, home)) = self.0.iter().find(|(known, _)| known == name) {
            let fault = |path: &Path| {
                format!(
                    "there is no {}; correct the folder of `{name}` in `packages`",
                    path.display()
                )
            };
            return Some(home.join(inside))
                .filter(|it| it.exists())
                .ok_or_else(|| fault(&home.join(inside)));
        }
        // Going up by `..` keeps a relative path relative, and so out of the stored results.
        let depth =
            fs::canonicalize(Path::new(".").join(folder)).map_or(1, |it| it.components().count());
        let above =
            std::iter::successors(Some(folder.to_owned()), |it| Some(parent(it))).take(depth);
        let near = above
            .flat_map(|it| [Some(it.join(name)), is_package(&it, name).then_some(it)])
            .flatten();
        let paths = |variable: &str| {
            Vec::from_iter(env::split_paths(&env::var_os(variable).unwrap_or_default()))
        };
        let sources =
            paths("ROS_PACKAGE_PATH").into_iter().filter_map(|it| below(it, name, LEVELS));
        let installed = ["AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH"].into_iter().flat_map(paths);
        let homes =
            near.chain(sources).chain(installed.map(|prefix| prefix.join("share").join(name)));
        homes.map(|home| home.join(inside)).find(|it| it.exists()).ok_or_else(|| {
            format!(
                "no package `{name}` with that file is beside the URDF, above it or on ROS's \
                 paths; name its folder, as in `packages: {{{name}: path/to/{name}}}`"
            )
        })
    }
}

fn parent(folder: &Path) -> PathBuf {
    let plain = folder.parent().filter(|_| folder.file_name().is_some() && !folder.is_symlink());
    plain.map_or_else(|| folder.join(".."), Path::to_owned)
}

/// A download may have renamed the folder.
fn is_package(folder: &Path, name: &str) -> bool {
    let bytes = crate::FileKind::Description.read(&folder.join("package.xml")).unwrap_or_default();
    let text = decode(&bytes);
    Element::parse(&text)
        .is_ok_and(|root| root.child("name").is_some_and(|it| it.words().eq([name])))
}

fn below(folder: PathBuf, name: &str, levels: usize) -> Option<PathBuf> {
    if folder.ends_with(name) && folder.join("package.xml").exists() || is_package(&folder, name) {
        return Some(folder);
    }
    let mut inner: Vec<_> =
        fs::read_dir(&folder).ok().filter(|_| levels > 0)?.flatten().map(|it| it.path()).collect();
    inner.sort();
    let found =
        inner.into_iter().filter(|it| it.is_dir()).find_map(|it| below(it, name, levels - 1));
    found.or(Some(folder.join(name)).filter(|it| it.is_dir()))
}
