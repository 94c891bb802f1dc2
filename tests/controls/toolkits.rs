//! GTK, Qt and Chromium, each on Wayland and on X11.

use serde_json::{Value, json};

use super::{
    check_click_after_drop_down, check_fields, check_long_list, check_menu, check_quick_clicks, check_rectangles, form,
    gtk,
};
use crate::harness::{PYTHON, Server, require};

pub(super) fn check(opening: &Value, checks: &[fn(&Server)]) {
    check_each(std::slice::from_ref(opening), checks);
}

/// The displays share a server, since each server has to load OCR's model.
pub(super) fn check_each(openings: &[Value], checks: &[fn(&Server)]) {
    let server = Server::start();
    for opening in openings {
        server.call("display_open", opening.clone());
        let window = server.call("wait_for_window", json!({"pattern": "Form"}));
        assert_eq!(window["window"]["shell"], opening["shell"]);
        checks.iter().for_each(|check| check(&server));
        server.call("display_close", json!({}));
    }
}

pub(super) fn python(script: &str, args: &[&str], shell: &str) -> Value {
    json!({"app": PYTHON, "args": ([&[form(script).as_str()], args].concat()), "shell": shell})
}

pub(super) fn swing(source: &str) -> Value {
    require("java", "default-jdk");
    let wrapper = "-Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar";
    let enabling = "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper";
    json!({"app": "java", "args": [wrapper, enabling, form(source)], "shell": "x11"})
}

fn qt(shell: &str) -> Value {
    python("qt.py", &[], shell)
}

pub(super) fn chromium(page: &str, shell: &str) -> Value {
    require("chromium", "chromium");
    let platform = format!("--ozone-platform={shell}");
    // Chromium's own sandbox refuses to run as root, as tests in a container do.
    let offline = "--host-resolver-rules=MAP * ~NOTFOUND";
    let flags = ["--no-sandbox", "--no-first-run", "--disable-gpu", "--enable-logging=stderr", offline];
    let args: Vec<_> = flags.into_iter().map(String::from).chain([platform, form(page)]).collect();
    json!({"app": "chromium", "args": args, "shell": shell})
}

pub(super) fn at_scale(mut opening: Value, scale: f64) -> Value {
    (opening["scale"], opening["width"], opening["height"]) = (scale.into(), 1600.into(), 1400.into());
    opening
}

#[test]
fn rectangles_are_right_at_any_scale() {
    let forms = [(gtk("3", "wayland"), 1.3), (gtk("3", "x11"), 2.0), (gtk("4", "wayland"), 2.0), (qt("wayland"), 1.5)];
    check_each(&forms.map(|(opening, scale)| at_scale(opening, scale)), &[check_rectangles, check_menu]);
}

#[test]
fn no_click_is_lost_on_a_menu_that_has_just_opened_or_closed() {
    check(&gtk("3", "wayland"), &[check_quick_clicks]);
    check(&gtk("4", "x11"), &[check_click_after_drop_down]);
}

#[test]
fn gtk3_on_wayland() {
    check(&gtk("3", "wayland"), &[check_fields, check_menu, check_long_list]);
}

#[test]
fn gtk3_on_x11() {
    check(&gtk("3", "x11"), &[check_fields, check_menu, check_long_list]);
}

#[test]
fn gtk4_on_wayland() {
    check(&gtk("4", "wayland"), &[check_fields, check_menu]);
}

#[test]
fn gtk4_on_x11() {
    check(&gtk("4", "x11"), &[check_fields, check_menu]);
}

#[test]
fn qt_on_wayland() {
    check(&qt("wayland"), &[check_fields, check_menu, check_long_list]);
}

#[test]
fn qt_on_x11() {
    check(&qt("x11"), &[check_fields, check_menu, check_long_list]);
}

#[test]
fn chromium_on_wayland_at_a_scale() {
    // A page has other units than the browser around it, which shows only at a scale.
    check(&at_scale(chromium("page.html", "wayland"), 1.5), &[check_fields]);
}

#[test]
fn chromium_on_x11() {
    let check_read_only = |server: &Server| assert_eq!(server.control("textbox", "Serial")["states"], json!([]));
    check(&chromium("page.html", "x11"), &[check_fields, check_read_only]);
}
