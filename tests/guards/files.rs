//! What the tools that are marked read-only may write.

use image::RgbImage;
use serde_json::json;

use crate::harness::Server;

#[test]
fn a_read_only_tool_replaces_only_images_that_it_wrote() {
    let server = Server::start();
    let workspace = &server.workspace;
    server.call("display_open", json!({"shell": "wayland", "width": 100, "height": 100}));
    workspace.write("notes.png", "my notes");
    std::os::unix::fs::symlink("notes.png", workspace.path("link.png")).unwrap();
    for photo in ["photo.png", "photo.jpg", "absent.actual.png"] {
        RgbImage::new(100, 100).save(workspace.path(photo)).unwrap();
    }
    let contents = || ["notes.png", "photo.png", "photo.jpg", "absent.actual.png"].map(|file| workspace.read(file));
    let before = contents();
    for file in ["notes.png", "link.png", "photo.png", "photo.jpg", "absent/../notes.png"] {
        server.fail_saying("screenshot", json!({"path": file}), "denied", "not replaced");
        server.fail("expect", json!({"screenshot": file, "update": true}), "denied");
    }
    server.fail_saying("expect", json!({"screenshot": "absent.png"}), "failed", "not replaced");
    assert_eq!(contents(), before);

    workspace.write("empty.png", "");
    for file in ["empty.png", "shot.jpg"] {
        for width in [90, 80] {
            server.call("screenshot", json!({"path": file, "x": 0, "y": 0, "width": width, "height": 50}));
            assert_eq!(image::open(workspace.path(file)).unwrap().width(), width);
        }
    }

    for (file, code) in [("photo.png", 0), ("notes.png", 1)] {
        workspace.write("s.yaml", format!("display: {{shell: wayland}}\nsteps:\n  - expect: {{screenshot: {file}}}"));
        assert_eq!(workspace.run(&["test", "s.yaml", "--update"]).code, Some(code));
    }
    assert_eq!(image::open(workspace.path("photo.png")).unwrap().width(), 1280);
    assert_eq!(workspace.read("notes.png"), "my notes");
}

#[test]
fn a_baseline_that_could_not_be_compared_is_not_written() {
    let server = Server::start();
    server.call("display_open", json!({"shell": "wayland", "width": 8192, "height": 4608}));
    server.fail_saying("expect", json!({"screenshot": "huge.png", "update": true}), "limit", "36 megapixels");
    assert!(!server.workspace.path("huge.png").exists());
}
