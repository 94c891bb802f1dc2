//! An operation's reply as human-readable text.

use std::io::IsTerminal;

use diorama_geometry::Rect;
use diorama_supervisor::{Capability, Definition, Object};
use serde::Deserialize;
use serde_json::Value;

use crate::print::sanitize;

pub fn readable(definition: &Definition, reply: &Object) -> String {
    match (definition.provides, reply.get("text"), reply.get("checks")) {
        // As it is, so that `$(diorama clipboard-get)` works.
        (Some(Capability::ReadClipboard), Some(Value::String(text)), _) if !std::io::stdout().is_terminal() => {
            text.clone()
        }
        (.., Some(Value::Array(checks))) => {
            let verdict = reply.get("verdict").map(|verdict| plain(verdict) + "\n");
            let install =
                reply.get("install").map(|it| format!("\nAs root, install what is missing:\n{}\n\n", plain(it)));
            sanitize(&checks.iter().map(check).chain(install).chain(verdict).collect::<String>())
        }
        _ => sanitize(&fields(reply, "")),
    }
}

fn check(check: &Value) -> String {
    let state = match (check["ok"] == true, check["optional"] == true) {
        (true, _) => "ok",
        (false, true) => "absent",
        (false, false) => "FAILED",
    };
    let fix = check["fix"]
        .as_str()
        .filter(|_| check["in_install"] != true)
        .map(|fix| format!("        fix: {fix}\n"))
        .unwrap_or_default();
    format!("{state:7} {}: {}\n{fix}", plain(&check["name"]), plain(&check["detail"]))
}

/// One field a line. A list has one item a line below it, and so has text of several lines.
fn fields(object: &Object, indent: &str) -> String {
    let deeper = format!("{indent}  ");
    let field = |(name, value): (&String, &Value)| match value {
        Value::Array(items) if items.iter().any(Value::is_object) => {
            format!("{indent}{name}:\n{}", items.iter().map(|item| self::item(item, &deeper)).collect::<String>())
        }
        Value::String(text) if text.contains('\n') => {
            format!("{indent}{name}:\n{}", text.lines().map(|line| format!("{deeper}{line}\n")).collect::<String>())
        }
        Value::Object(inner) if summary(value).is_none() => format!("{indent}{name}:\n{}", fields(inner, &deeper)),
        _ => format!("{indent}{name}: {}\n", plain(value)),
    };
    object.iter().map(field).collect()
}

fn item(item: &Value, indent: &str) -> String {
    match item {
        Value::Object(object) if summary(item).is_none() => {
            fields(object, &format!("{indent}  ")).replacen(&format!("{indent}  "), &format!("{indent}- "), 1)
        }
        _ => format!("{indent}{}\n", plain(item)),
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        _ => summary(value).unwrap_or_else(|| value.to_string()),
    }
}

/// One line for the common shapes in replies: rects, points, windows, matches, apps and controls.
fn summary(value: &Value) -> Option<String> {
    let object = value.as_object()?;
    let has = |name| object.contains_key(name);
    let field = |name: &str| plain(&value[name]);
    if has("app_id") && has("shell") {
        let focus = if value["focused"] == true { ", focused" } else { "" };
        let place = match (value["pinned"] == true, value["workspace"].as_u64()) {
            (true, _) => ", pinned".to_owned(),
            (false, Some(workspace @ 2..)) => format!(", workspace {workspace}"),
            (false, _) => String::new(),
        };
        let facts = ["app_id", "shell", "rect", "state"].map(field).join(", ");
        Some(format!("{} {} ({facts}{place}{focus})", field("id"), value["title"]))
    } else if has("confidence") {
        Some(format!("({}, {}) {}", field("x"), field("y"), field("text")))
    } else if has("command") && !has("output") {
        let state =
            if value["running"] == true { "running".to_owned() } else { format!("exit code {}", field("exit_code")) };
        let whole = value["windows_exit_code"].as_u64().filter(|code| *code > 255);
        let whole = whole.map(|code| format!(", Windows exit code {code}")).unwrap_or_default();
        let crash = if value["crashed"] == true { ", crashed" } else { "" };
        Some(format!("{} {} (pid {}, {state}{whole}{crash})", field("id"), value["command"], field("pid")))
    } else if has("ref") {
        let indent = "  ".repeat(value["depth"].as_u64().unwrap_or(0) as usize);
        let facts = ["value", "states", "rect"].into_iter().filter(|name| has(name)).map(field);
        let facts = facts.filter(|fact| !fact.is_empty() && fact != "none");
        Some(format!(
            "{indent}{} {} {} ({})",
            field("ref"),
            field("role"),
            value["name"],
            facts.collect::<Vec<_>>().join("; ")
        ))
    } else if object.len() == 2 && has("x") {
        Some(format!("({}, {})", field("x"), field("y")))
    } else {
        Rect::deserialize(value).ok().filter(|_| object.len() == 4).map(|rect| rect.to_string())
    }
}
