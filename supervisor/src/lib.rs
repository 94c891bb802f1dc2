//! Displays by id, the operations on them, and what surrounds a call: policy, the trace, rules, viewers and scenarios.
//!
//! [`Supervisor::call`] is the one way in, and [`operations`] lists what can be called. It never knows MCP.

mod arguments;
mod call;
mod caller;
mod control;
pub mod directory;
mod displays;
pub mod doctor;
mod export;
mod foreground;
mod late_crash;
mod layouts;
pub mod operations;
pub mod page;
mod picture;
mod policy;
mod profile_file;
mod properties;
mod recorder;
mod reference;
mod report;
mod rules;
pub mod scenario;
mod scenario_format;
mod secrets;
mod text_file;
mod trace;
pub mod viewing;

pub use arguments::{MAX_JSON_VALUES, MAX_TIMEOUT_MS, coerce, suggest};
pub use call::{Definition, Reply, Request, Supervisor};
pub use caller::{Approver, Caller};
pub use diorama_compositor::ensure_keymap_folder;
pub use diorama_display::run_url_role;
pub use diorama_error::{Code, Error, OrFail, Result};
pub use diorama_pattern::with_regex_budget;
pub use diorama_process::{self as processes, home, run_internal_role, sandbox, write_file};
pub use foreground::Foreground;
pub use operations::display::{MAX_SIDE, MIN_SIDE};
pub use picture::Picture;
pub use policy::Profile;
pub use properties::{Capability, Effect, Group, Object, Properties, WorksOn};
pub use reference::{operations_schema, reference, reply_fields};
pub use report::{Failure, IndexEntry, Report, index_page, link_to_index};
