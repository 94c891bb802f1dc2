//! The atoms that the window manager uses.

use x11rb::protocol::xproto::Atom;

/// Declares the atoms, and a method for each named group of them.
macro_rules! atoms {
    ($($(#[$doc:meta])* $group:ident: [$($member:ident,)*])* _: [$($other:ident,)*]) => {
        x11rb::atom_manager! {
            pub Atoms: AtomsCookie { $($($member,)*)* $($other,)* }
        }

        impl Atoms {
            $($(#[$doc])* pub fn $group(&self) -> Vec<Atom> { vec![$(self.$member),*] })*
        }
    };
}

atoms! {
    /// The parts of EWMH that apps may count on.
    supported: [
        _NET_ACTIVE_WINDOW, _NET_CLIENT_LIST, _NET_CLIENT_LIST_STACKING, _NET_CLOSE_WINDOW, _NET_CURRENT_DESKTOP,
        _NET_DESKTOP_GEOMETRY, _NET_DESKTOP_VIEWPORT, _NET_FRAME_EXTENTS, _NET_MOVERESIZE_WINDOW,
        _NET_NUMBER_OF_DESKTOPS, _NET_REQUEST_FRAME_EXTENTS, _NET_RESTACK_WINDOW, _NET_SUPPORTING_WM_CHECK,
        _NET_WM_ALLOWED_ACTIONS, _NET_WM_DESKTOP, _NET_WM_MOVERESIZE, _NET_WM_NAME, _NET_WM_PING, _NET_WM_STATE,
        _NET_WM_STATE_FOCUSED, _NET_WM_STATE_FULLSCREEN, _NET_WM_STATE_HIDDEN, _NET_WM_STATE_MAXIMIZED_HORZ,
        _NET_WM_STATE_MAXIMIZED_VERT, _NET_WM_STRUT, _NET_WM_STRUT_PARTIAL, _NET_WM_USER_TIME, _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DIALOG, _NET_WM_WINDOW_TYPE_NORMAL, _NET_WM_WINDOW_TYPE_UTILITY, _NET_WORKAREA,
    ]
    /// The states that only a window's app changes.
    own_states: [
        _NET_WM_STATE_ABOVE, _NET_WM_STATE_BELOW, _NET_WM_STATE_DEMANDS_ATTENTION, _NET_WM_STATE_MODAL,
        _NET_WM_STATE_SKIP_PAGER, _NET_WM_STATE_SKIP_TASKBAR, _NET_WM_STATE_STICKY,
    ]
    /// What can be done to every window.
    actions: [
        _NET_WM_ACTION_ABOVE, _NET_WM_ACTION_BELOW, _NET_WM_ACTION_CLOSE, _NET_WM_ACTION_FULLSCREEN,
        _NET_WM_ACTION_MAXIMIZE_HORZ, _NET_WM_ACTION_MAXIMIZE_VERT, _NET_WM_ACTION_MINIMIZE, _NET_WM_ACTION_MOVE,
        _NET_WM_ACTION_RESIZE,
    ]
    /// The types of window that do not take the focus when they open.
    passive_types: [
        _NET_WM_WINDOW_TYPE_COMBO, _NET_WM_WINDOW_TYPE_DND, _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_DROPDOWN_MENU, _NET_WM_WINDOW_TYPE_NOTIFICATION, _NET_WM_WINDOW_TYPE_POPUP_MENU,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
    ]
    /// The other types of window that get no title bar.
    undecorated_types: [_NET_WM_WINDOW_TYPE_DESKTOP, _NET_WM_WINDOW_TYPE_SPLASH,]
    _: [
        CLIPBOARD, INCR, TARGETS, TEXT, TIMESTAMP, UTF8_STRING, WL_SURFACE_ID, WM_CHANGE_STATE, WM_DELETE_WINDOW,
        WM_PROTOCOLS, WM_S0, WM_STATE, WM_TAKE_FOCUS, _DIORAMA_SELECTION, _DIORAMA_TIME, _NET_SUPPORTED,
        _MOTIF_WM_HINTS, _XKB_RULES_NAMES,
        _NET_WM_CM_S0, _NET_WM_USER_TIME_WINDOW, _XSETTINGS_S0, _XSETTINGS_SETTINGS,
        _XWAYLAND_RANDR_EMU_MONITOR_RECTS,
    ]
}
