//! The functions of xkbcommon.h that are used. Its enums, flags, keycodes, keysyms and indexes are `u32`.

use super::XKBCOMMON;

type Pointer = *mut std::ffi::c_void;

forward! { XKBCOMMON:
    fn xkb_context_new(flags: u32) -> Pointer;
    fn xkb_context_unref(context: Pointer);
    fn xkb_keymap_get_as_string(keymap: Pointer, format: u32) -> Pointer;
    fn xkb_keymap_key_get_name(keymap: Pointer, key: u32) -> Pointer;
    fn xkb_keymap_key_get_syms_by_level(keymap: Pointer, key: u32, layout: u32, level: u32, keysyms: Pointer) -> i32;
    fn xkb_keymap_layout_get_name(keymap: Pointer, layout: u32) -> Pointer;
    fn xkb_keymap_led_get_index(keymap: Pointer, name: Pointer) -> u32;
    fn xkb_keymap_min_keycode(keymap: Pointer) -> u32;
    fn xkb_keymap_new_from_names(context: Pointer, names: Pointer, flags: u32) -> Pointer;
    fn xkb_keymap_new_from_string(context: Pointer, text: Pointer, format: u32, flags: u32) -> Pointer;
    fn xkb_keymap_num_layouts(keymap: Pointer) -> u32;
    fn xkb_keymap_ref(keymap: Pointer) -> Pointer;
    fn xkb_keymap_unref(keymap: Pointer);
    fn xkb_keysym_from_name(name: Pointer, flags: u32) -> u32;
    fn xkb_keysym_get_name(keysym: u32, buffer: Pointer, size: usize) -> i32;
    fn xkb_state_key_get_one_sym(state: Pointer, key: u32) -> u32;
    fn xkb_state_led_index_is_active(state: Pointer, led: u32) -> i32;
    fn xkb_state_mod_name_is_active(state: Pointer, name: Pointer, components: u32) -> i32;
    fn xkb_state_new(keymap: Pointer) -> Pointer;
    fn xkb_state_serialize_layout(state: Pointer, components: u32) -> u32;
    fn xkb_state_serialize_mods(state: Pointer, components: u32) -> u32;
    fn xkb_state_unref(state: Pointer);
    fn xkb_state_update_key(state: Pointer, key: u32, direction: u32) -> u32;
    fn xkb_utf32_to_keysym(character: u32) -> u32;
}
