//! Recognises the files that Wine and libraries create for themselves.

use std::path::Path;
use std::sync::LazyLock;

use regex::RegexSet;

use super::folder::FileKind;

static ROUTINE_PATHS: LazyLock<RegexSet> = LazyLock::new(|| {
    let patterns = [
        r"^\.cache/(fontconfig|mesa_shader_cache[^/]*|wine)/",
        r"(^|/)(\.update-timestamp|wineserver|userdef\.reg|dosdevices/[^/]+)$",
        r"/drive_c/windows/(system|win)\.ini$",
        r"/drive_c/windows/(system32|syswow64|globalization/sorting)/([^/]+\.nls|winevulkan\.json)$",
        r"/drive_c/windows/system32/(drivers/etc/(hosts|networks|protocol|services)|spool/drivers/color/[^/]+)$",
        r"/drive_c/windows/(inf/[^/]+\.[ip]nf|winsxs/manifests/[^/]+_deadbeef\.manifest)$",
        // Wine 10 keeps a copy of the .inf file of each of its own drivers.
        r"/drive_c/windows/system32/driverstore/filerepository/(input|wine[a-z]+)\.inf_\d+/[^/]+\.inf$",
    ];
    RegexSet::new(patterns).unwrap_or_default()
});

/// Whether a new file is one that comes with every Wine prefix, or a cache.
pub(super) fn is_routine(path: &Path, kind: FileKind) -> bool {
    let path = path.to_string_lossy();
    // Wine links Documents and the like to the home.
    ROUTINE_PATHS.is_match(&path) || kind == FileKind::Link && path.contains("/drive_c/users/")
}

pub(super) fn is_in_prefix(path: &Path) -> bool {
    path.components().any(|part| part.as_os_str() == "drive_c")
}
