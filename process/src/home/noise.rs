//! Recognises the files and folders that Wine and libraries create for themselves, as seen with Wine 8 and 10.

use std::path::Path;
use std::sync::LazyLock;

use regex::RegexSet;

use super::folder::FileKind;

static TRANSIENT: LazyLock<RegexSet> = LazyLock::new(|| {
    set(&[
        r"^\.cache/(fontconfig|mesa_shader_cache[^/]*|radv_builtin_shaders[^/]*|gstreamer-1\.0|wine)(/|$)",
        r"(^|/)(\.update-timestamp|wineserver|userdef\.reg|dosdevices/[^/]+)$",
        // wineserver saves the registry under this name, and then renames it.
        r"(^|/)reg[0-9a-f]{5,12}\.tmp$",
    ])
});

static FILES_OF_PREFIX: LazyLock<RegexSet> = LazyLock::new(|| {
    set(&[
        r"/drive_c/windows/(system32|syswow64|globalization/sorting)/([^/]+\.nls|winevulkan\.json)$",
        r"/drive_c/windows/system32/(drivers/etc/(networks|protocol|services)|spool/drivers/color/srgb[^/]+)$",
        r"/drive_c/windows/(inf/(input|mouhid|wine[a-z]+)\.[ip]nf|winsxs/manifests/[^/]+_deadbeef\.manifest)$",
        // Wine 10 keeps a copy of the .inf file of each of its own drivers.
        r"/drive_c/windows/system32/driverstore/filerepository/(input|wine[a-z]+)\.inf_\d+/[^/]+\.inf$",
    ])
});

static FOLDERS_OF_PREFIX: LazyLock<RegexSet> = LazyLock::new(|| {
    set(&[
        r"/drive_c/users/[^/]+/(Contacts|Desktop|Documents|Downloads|Favorites|Links|Music|Pictures|Saved Games)$",
        r"/drive_c/users/[^/]+/(Searches|Videos|(AppData/Local/)?Temp|AppData/LocalLow)$",
        r"/drive_c/.*/Microsoft/Windows/([^/]+|Start Menu/Programs/(Administrative Tools|StartUp))$",
        r"/drive_c/Program Files/Common Files/Microsoft Shared/TextConv$",
        r"/drive_c/windows/(Fonts|help|logs|performance/winsat/datastore|security|tasks|temp)$",
        r"/drive_c/windows/(system32|syswow64)/(catroot|mui|spool/printers|tasks)$",
    ])
});

static WINES_FOLDERS: LazyLock<RegexSet> = LazyLock::new(|| {
    set(&[
        r"(^|/)drive_c/windows/",
        r"(^|/)drive_c/Program Files( \(x86\))?/(Common Files|Internet Explorer|Windows Media Player|Windows NT)/",
    ])
});

fn set(patterns: &[&str]) -> RegexSet {
    RegexSet::new(patterns).unwrap_or_default()
}

/// Whether a file is a cache, or one that Wine writes again whenever it starts.
pub(super) fn is_transient(path: &Path, kind: FileKind) -> bool {
    let path = path.to_string_lossy();
    // Wine links Documents and the like to the home.
    if path.contains("/drive_c/") {
        kind == FileKind::Link && path.contains("/drive_c/users/")
    } else {
        TRANSIENT.is_match(&path)
    }
}

pub(super) fn is_transient_folder(path: &Path) -> bool {
    is_transient(path, FileKind::Folder)
}

/// Whether every prefix has this file. `hosts` and `win.ini` do not count, since installers add to them.
pub(super) fn comes_with_prefix(path: &Path) -> bool {
    FILES_OF_PREFIX.is_match(&path.to_string_lossy())
}

pub(super) fn is_folder_of_prefix(path: &Path) -> bool {
    FOLDERS_OF_PREFIX.is_match(&path.to_string_lossy())
}

/// Whether Wine puts programs and libraries of its own there.
pub(super) fn is_in_wines_folders(path: &Path) -> bool {
    WINES_FOLDERS.is_match(&path.to_string_lossy())
}
