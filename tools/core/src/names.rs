//! Module names: `/`-separated paths relative to the run's root, the same on every machine.

/// Starts the name of a module of the framework or of its runtime packages.
pub const INTERNAL_PREFIX: &str = "argus:";

/// The setup file that installs what React Native's own start-up does.
pub const REACT_NATIVE_GLOBALS: &str = "argus:src/in-project/react-native-globals.ts";

/// Where the declared inputs of a build action appear, to resolution and to a test.
pub const VIRTUAL_ROOT: &str = "/project";

pub fn is_internal(name: &str) -> bool {
    name.starts_with(INTERNAL_PREFIX)
}

/// Whether the project's own people wrote the module.
pub fn is_first_party(name: &str) -> bool {
    !is_internal(name) && !name.split('/').any(|segment| segment == "node_modules")
}

/// The package name with which a specifier, or a path below `node_modules`, starts.
pub fn leading_package(path: &str) -> &str {
    let segments = if path.starts_with('@') { 2 } else { 1 };
    path.match_indices('/').nth(segments - 1).map_or(path, |(end, _)| &path[..end])
}

/// The name of the installed package that holds the module.
pub fn package_of(name: &str) -> Option<&str> {
    name.rsplit_once("node_modules/").map(|(_, inside)| leading_package(inside))
}

/// The folder of the installed package that holds the module.
pub fn package_folder(name: &str) -> Option<&str> {
    let (_, inside) = name.rsplit_once("node_modules/")?;
    Some(&name[..name.len() - inside.len() + leading_package(inside).len()])
}

/// The name that a module would have if its package were installed at the top. Package managers
/// and the rules each lay packages out in their own way.
pub fn at_top(name: &str) -> &str {
    name.rfind("node_modules/").map_or(name, |start| &name[start..])
}

/// Whether the file is JavaScript or TypeScript, by its extension.
pub fn is_code(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"].contains(&extension)
}

/// The folder that holds `name`; empty at the root.
pub fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// Appends `path` to `folder` and folds `.` and `..`. A name above the root keeps its `..`.
pub fn join(folder: &str, path: &str) -> String {
    // The extra byte leaves room for `absolute`, which runs for every module in every run.
    let mut joined = String::with_capacity(folder.len() + path.len() + 2);
    for segment in folder.split('/').chain(path.split('/')) {
        match segment {
            "" | "." => {}
            ".." if !matches!(joined.rsplit('/').next(), Some("" | "..")) => {
                joined.truncate(parent(&joined).len());
            }
            _ if joined.is_empty() => joined.push_str(segment),
            _ => joined.extend(["/", segment]),
        }
    }
    joined
}

/// The absolute path of `name`, where `root` is the absolute path of the run's root.
pub fn absolute(root: &str, name: &str) -> String {
    let mut path = join(root, name);
    path.insert(0, '/');
    path
}

/// The path from `folder` to `name`, both normal and from the same root.
pub fn relative(folder: &str, name: &str) -> String {
    let segments = |path| str::split(path, '/').filter(|segment| !segment.is_empty());
    let shared = segments(folder).zip(segments(name)).take_while(|(a, b)| a == b).count();
    let up = segments(folder).skip(shared).map(|_| "..");
    up.chain(segments(name).skip(shared)).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_and_relates() {
        assert_eq!(join("src/a", "../b/./c.ts"), "src/b/c.ts");
        assert_eq!(join("", "../../x"), "../../x");
        assert_eq!(relative("node_modules/rn/jest", "src/a.png"), "../../../src/a.png");
        assert_eq!(relative("", "src/a.png"), "src/a.png");
    }

    #[test]
    fn the_innermost_package_holds_a_module() {
        assert_eq!(package_of("node_modules/a/node_modules/@b/c/d.js"), Some("@b/c"));
        assert_eq!(package_of("../node_modules/a/lib/d.js"), Some("a"));
        assert_eq!(package_of("src/a.ts"), None);
    }

    #[test]
    fn only_whole_segments_make_a_package() {
        assert!(is_first_party("src/my_node_modules/a.ts"));
        assert!(!is_first_party("../node_modules/a/index.js"));
        assert!(!is_first_party("argus:src/main.ts"));
    }
}
