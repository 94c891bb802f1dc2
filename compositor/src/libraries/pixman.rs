//! The functions of pixman.h that are used. Its enums are `u32`, and its booleans and fixed-point numbers `i32`.

use super::PIXMAN;

type Pointer = *mut std::ffi::c_void;

forward! { PIXMAN:
    fn pixman_image_composite32(
        op: u32, source: Pointer, mask: Pointer, target: Pointer, source_x: i32, source_y: i32, mask_x: i32, mask_y: i32,
        target_x: i32, target_y: i32, width: i32, height: i32
    );
    fn pixman_image_create_bits(format: u32, width: i32, height: i32, bits: Pointer, stride: i32) -> Pointer;
    fn pixman_image_create_bits_no_clear(format: u32, width: i32, height: i32, bits: Pointer, stride: i32) -> Pointer;
    fn pixman_image_create_solid_fill(color: Pointer) -> Pointer;
    fn pixman_image_get_data(image: Pointer) -> Pointer;
    fn pixman_image_get_format(image: Pointer) -> u32;
    fn pixman_image_get_height(image: Pointer) -> i32;
    fn pixman_image_get_stride(image: Pointer) -> i32;
    fn pixman_image_get_width(image: Pointer) -> i32;
    fn pixman_image_set_clip_region32(image: Pointer, region: Pointer) -> i32;
    fn pixman_image_set_filter(image: Pointer, filter: u32, parameters: Pointer, count: i32) -> i32;
    fn pixman_image_set_repeat(image: Pointer, repeat: u32);
    fn pixman_image_set_transform(image: Pointer, transform: Pointer) -> i32;
    fn pixman_image_unref(image: Pointer) -> i32;
    fn pixman_region32_fini(region: Pointer);
    fn pixman_region32_init(region: Pointer);
    fn pixman_region32_init_rect(region: Pointer, x: i32, y: i32, width: u32, height: u32);
    fn pixman_region32_init_rects(region: Pointer, boxes: Pointer, count: i32) -> i32;
    fn pixman_region32_intersect(result: Pointer, first: Pointer, second: Pointer) -> i32;
    fn pixman_transform_init_identity(transform: Pointer);
    fn pixman_transform_init_scale(transform: Pointer, x: i32, y: i32);
    fn pixman_transform_rotate(forward: Pointer, reverse: Pointer, cosine: i32, sine: i32) -> i32;
    fn pixman_transform_scale(forward: Pointer, reverse: Pointer, x: i32, y: i32) -> i32;
    fn pixman_transform_translate(forward: Pointer, reverse: Pointer, x: i32, y: i32) -> i32;
}
