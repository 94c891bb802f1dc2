//! Finds the saved windows among those that are open.

use diorama_compositor::{Window, WindowId};

use super::SavedWindow;

/// Tests for being the same window, the most reliable first. An id alone is not enough: every display counts from w1.
const CRITERIA: [fn(&SavedWindow, &Window) -> bool; 4] = [
    |saved, open| saved.id == open.id && saved.pid == open.pid && saved.app_id == open.app_id,
    |saved, open| same_process(saved, open) && saved.title == open.title,
    |saved, open| same_process(saved, open) && saved.dialog == open.parent.is_some(),
    |saved, open| saved.app_id == open.app_id && saved.title == open.title,
];

/// The kernel reuses pids, but hardly for the same program.
fn same_process(saved: &SavedWindow, open: &Window) -> bool {
    saved.pid.is_some() && saved.pid == open.pid && saved.app_id == open.app_id
}

/// For each saved window, the open one that stands for it. Windows that are alike pair up in the order of opening.
pub(super) fn pair(saved: &[SavedWindow], open: &[Window]) -> Vec<Option<WindowId>> {
    let mut free: Vec<&Window> = open.iter().collect();
    free.sort_by_key(|window| window.id);
    let mut found = vec![None; saved.len()];
    let mut pending: Vec<_> = saved.iter().zip(&mut found).collect();
    pending.sort_by_key(|(saved, _)| saved.id);
    for is_same in CRITERIA {
        for (saved, found) in pending.iter_mut().filter(|(_, found)| found.is_none()) {
            **found = free.iter().position(|open| is_same(saved, open)).map(|index| free.remove(index).id);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use diorama_compositor::{Shell, States};

    use super::*;

    /// An id, a pid, an app id and a title.
    type Identity = (u32, u32, &'static str, &'static str);

    #[track_caller]
    fn check(saved: &[Identity], open: &[Identity], expected: &[Option<u32>]) {
        let as_saved = |&(id, pid, app_id, title): &Identity| SavedWindow {
            id: WindowId(id),
            pid: Some(pid),
            app_id: app_id.into(),
            title: title.into(),
            dialog: false,
            rect: Default::default(),
            states: States::default(),
            workspace: Default::default(),
            pinned: false,
            focused: false,
        };
        let as_open = |SavedWindow { id, pid, app_id, title, rect, workspace, pinned, focused, .. }| Window {
            shell: Shell::X11,
            state: Default::default(),
            parent: None,
            is_modal: false,
            surface_origin: rect.origin(),
            x11_id: None,
            identity: Default::default(),
            id,
            pid,
            app_id,
            title,
            rect,
            workspace,
            pinned,
            focused,
        };
        let saved: Vec<_> = saved.iter().map(as_saved).collect();
        let open: Vec<_> = open.iter().map(as_saved).map(as_open).collect();
        assert_eq!(pair(&saved, &open).into_iter().map(|id| id.map(|id| id.0)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn the_id_beats_the_process_and_the_process_beats_the_title() {
        check(&[(1, 7, "ed", "a")], &[(2, 7, "ed", "a"), (1, 7, "ed", "b")], &[Some(1)]);
        check(&[(1, 7, "ed", "a")], &[(2, 8, "ed", "a"), (3, 7, "ed", "b")], &[Some(3)]);
        check(&[(1, 7, "ed", "a"), (2, 7, "ed", "b")], &[(3, 7, "ed", "b")], &[None, Some(3)]);
    }

    #[test]
    fn an_id_from_another_display_means_nothing() {
        check(&[(1, 7, "ed", "a"), (2, 8, "ed", "b")], &[(1, 20, "ed", "b"), (2, 21, "ed", "c")], &[None, Some(1)]);
    }

    #[test]
    fn identical_windows_pair_up_in_the_order_of_opening() {
        let saved = [(2, 8, "sh", "~"), (1, 7, "sh", "~"), (3, 9, "sh", "~")];
        check(&saved, &[(6, 21, "sh", "~"), (5, 20, "sh", "~")], &[Some(6), Some(5), None]);
    }
}
