//! Which display a shell's variables lead to, and which variables lead to a display.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use diorama_supervisor::directory::Directory;
use diorama_supervisor::{Caller, Code, Object, OrFail, Result, WorksOn, operations};
use serde::Deserialize;
use serde_json::Value;
use tokio::net::UnixStream;

use super::{background, client};

#[derive(Deserialize)]
struct Listed {
    id: String,
    env: BTreeMap<String, String>,
}

/// The displays of the process at the other end.
async fn list(stream: UnixStream, caller: &Caller) -> Result<Vec<Listed>> {
    let tool = operations::all().iter().find(|it| it.works_on == WorksOn::AllDisplays).map_or("", |it| it.name);
    let mut reply = client::call(stream, caller, tool, Object::new()).await?.json;
    let displays = reply.remove("displays").unwrap_or(Value::Null);
    serde_json::from_value(displays).or_fail(Code::Internal, "Cannot read the list of displays")
}

/// A display's id, and what a program outside needs to connect to it. With no `id` it is the caller's display, or the
/// background supervisor's only one, or the user's only one.
pub async fn display_variables(caller: &Caller, id: Option<&str>) -> Result<(String, BTreeMap<String, String>)> {
    let directory = Directory::open()?;
    let id = id.or(caller.display.as_deref());
    if id.is_none()
        && let Some(stream) = background::connect(&directory)?
        && let Ok([only]) = <[Listed; 1]>::try_from(list(stream, caller).await?)
    {
        return Ok((only.id, only.env));
    }
    let (id, stream) = directory.connect_to_one(id).await?;
    let listed = list(stream, caller).await?.into_iter().find(|listed| listed.id == id);
    listed.map(|it| (it.id, it.env)).ok_or_else(|| Code::NoDisplay.because(format!("There is no display {id:?}.")))
}

/// The display that the caller's `DISPLAY` names, if that is to take the place of `caller.display`.
///
/// It does so unless the user chose `caller.display`. A process inside one display that starts `Xvfb` has only
/// inherited the outer display's id, as the runtime folder that it inherited too shows.
pub async fn display_of_x11_client(caller: &Caller) -> Option<String> {
    let variable = |name: &str| caller.env.get(OsStr::new(name))?.to_str();
    let (host, number) = variable("DISPLAY")?.split_once(':')?;
    let number: u32 = number.split('.').next()?.parse().ok().filter(|_| ["", "unix"].contains(&host))?;
    // Only the process that holds the X lock is asked, so that a desktop's own DISPLAY costs no call.
    let owner: i32 = std::fs::read_to_string(format!("/tmp/.X{number}-lock")).ok()?.trim().parse().ok()?;
    let is_owner = |stream: &UnixStream| stream.peer_cred().is_ok_and(|peer| peer.pid() == Some(owner));
    let directory = Directory::open().ok()?;
    if let Some(id) = &caller.display {
        let stream = directory.connect(id).await.filter(|stream| !is_owner(stream))?;
        let named = list(stream, caller).await.ok()?.into_iter().find(|listed| listed.id == *id)?;
        if named.env.get("XDG_RUNTIME_DIR").map(String::as_str) != variable("XDG_RUNTIME_DIR") {
            return None;
        }
    }
    for (id, _) in directory.displays() {
        if let Some(stream) = directory.connect(&id).await.filter(is_owner) {
            let is_named = |listed: &Listed| listed.env.get("DISPLAY") == Some(&format!(":{number}"));
            return list(stream, caller).await.ok()?.into_iter().find(is_named).map(|listed| listed.id);
        }
    }
    None
}
