//! Finding the process that a call is for.

use diorama_supervisor::directory::Directory;
use diorama_supervisor::{Caller, Code, Error, Object, Reply, Request, Result, Supervisor, WorksOn, operations};
use serde_json::{Value, json};

use super::{background, client};

/// Calls whichever of this user's supervisors has the display. A call that names none goes to the background one.
pub async fn call_anywhere(caller: &Caller, tool: &str, arguments: Object) -> Result<Reply> {
    let definition = operations::find(tool)?;
    // With no displays, it serves the calls that need none, and produces the errors of those that do.
    let here = Supervisor::new(caller.profile.clone(), |_, _| ());
    if !caller.profile.allows(definition) || definition.works_on == WorksOn::Machine {
        return here.call(caller, tool, arguments).await;
    }
    let request = definition.parse(arguments)?;
    let directory = Directory::open()?;
    if definition.works_on == WorksOn::AllDisplays {
        return list_all(&directory, caller, tool).await;
    }
    let opens_display = |tool| operations::find(tool).is_ok_and(|it| it.works_on == WorksOn::NewDisplay);
    let stream = if steps(&request).any(|(tool, _)| opens_display(tool)) {
        Some(background::connect_or_start(&directory)?)
    } else if let Some(id) = named_display(&request).or(caller.display.as_deref()) {
        directory.connect(id).await
    } else {
        background::connect(&directory)?
    };
    let outcome = match stream {
        Some(stream) => client::call(stream, caller, tool, request.arguments).await,
        None => Supervisor::perform(&here, caller, request).await,
    };
    outcome.map_err(|error| with_other_displays(error, &directory))
}

/// The call itself and, for a batch, its steps: each tool with its `id`.
fn steps(request: &Request) -> impl Iterator<Item = (&str, Option<&str>)> {
    let own = (request.definition.name, request.arguments.get("id").and_then(Value::as_str));
    let steps = request.arguments.get("steps").and_then(Value::as_array).into_iter().flatten();
    [own].into_iter().chain(steps.filter_map(|step| Some((step["tool"].as_str()?, step["args"]["id"].as_str()))))
}

fn named_display(request: &Request) -> Option<&str> {
    steps(request).find_map(|(_, id)| id)
}

/// A display whose supervisor will not describe it is still listed, with the reason.
async fn list_all(directory: &Directory, caller: &Caller, tool: &str) -> Result<Reply> {
    let mut displays: Vec<Value> = Vec::new();
    for (id, _) in directory.displays() {
        if displays.iter().any(|listed| listed["id"] == *id) {
            continue;
        }
        let Some(stream) = directory.connect(&id).await else { continue };
        match client::call(stream, caller, tool, Object::new()).await {
            Ok(reply) => {
                displays.extend(reply.json.get("displays").and_then(Value::as_array).into_iter().flatten().cloned())
            }
            Err(error) if error.code == Code::NoDisplay => {}
            Err(error) => displays.push(json!({"id": id, "failed": error.message})),
        }
    }
    Ok(Reply { json: Object::from_iter([("displays".to_owned(), displays.into())]), pictures: Vec::new() })
}

fn with_other_displays(error: Error, directory: &Directory) -> Error {
    let ids: Vec<_> = directory.displays().into_iter().map(|(id, _)| id).collect();
    if error.code != Code::NoDisplay || ids.is_empty() {
        return error;
    }
    error.and(format_args!("With `id` you can reach: {}.", ids.join(", ")))
}
