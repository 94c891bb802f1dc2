//! What every viewer of a display has, in a window or in a browser: its rights, its status and its input.

use std::sync::Arc;

use diorama_compositor::Selection;
use diorama_display::{View, WindowFilter};
use diorama_error::{Code, Result};
use tokio::sync::watch;
use tokio::time::timeout_at;

use super::protocol::VERSION;
use super::takeover::Takeover;
use super::{Access, Input, Update, Welcome};
use crate::call::Supervisor;
use crate::caller::Caller;
use crate::control::{OperatorGuard, SharedControl, Status};
use crate::displays::OpenDisplay;
use crate::policy::Policy;
use crate::properties::Capability;

pub(crate) struct Viewer {
    pub display: Arc<OpenDisplay>,
    pub supervisor: Supervisor,
    /// Less than was asked for, if the display's profile allows no input.
    pub access: Access,
    /// The display's profile applies to a viewer too, since an agent can start one.
    policy: Policy,
    filter: Arc<dyn WindowFilter>,
    has_control: watch::Sender<bool>,
}

impl Viewer {
    pub fn admit(supervisor: &Supervisor, version: &str, display: &str, access: Access) -> Result<Self> {
        if version != VERSION {
            return Err(Code::Unavailable.because(format!(
                "The display belongs to Diorama {VERSION}, and this viewer is {version}. Use the same program for both."
            )));
        }
        let display = supervisor.displays().find(Some(display))?;
        let policy = supervisor.policy(&Caller::unrestricted(), Some(&display));
        let allow = |capability| policy.allow(supervisor.catalog().providing(capability));
        allow(Capability::Screenshot)?;
        let takes_input = allow(Capability::Click).and(allow(Capability::PressKey)).is_ok() && !policy.forces_dry_run();
        let access = if takes_input { access } else { Access::Watch };
        let (supervisor, filter, has_control) = (supervisor.clone(), Arc::new(policy.clone()), Default::default());
        Ok(Self { display, supervisor, access, policy, filter, has_control })
    }

    pub async fn welcome(&self) -> Result<Welcome> {
        let title = self.supervisor.secrets().hide(&self.display.title);
        Ok(Welcome { title, size: self.display.scene().await?.size, access: self.access })
    }

    pub fn allow(&self, capability: Capability) -> Result<()> {
        self.policy.allow(self.supervisor.catalog().providing(capability))
    }

    pub fn view(&self) -> View<'_> {
        self.display.view(&self.filter)
    }

    /// Lets an agent know that somebody can take control.
    pub fn count_as_operator(&self) -> Option<OperatorGuard<'_>> {
        (self.access == Access::Operate).then(|| self.display.control.add_operator())
    }

    pub fn statuses(&self) -> Statuses {
        Statuses {
            shared: self.display.control.shared.subscribe(),
            has_control: self.has_control.subscribe(),
            last: None,
        }
    }

    /// Does what the person did, and returns the answer for them, if there is one.
    pub async fn act(&self, input: Input, takeover: &mut Option<Takeover>) -> Result<Option<Update>> {
        let display = &self.display;
        if takeover.is_none() && input.takes_control() {
            self.has_control.send_replace(true);
            *takeover = Some(Takeover::begin(display, &self.filter).await);
        }
        match (input, takeover.as_mut()) {
            (Input::HandBack, _) => {
                *takeover = None;
                self.has_control.send_replace(false);
                Ok(None)
            }
            (Input::GetClipboard, _) => {
                self.allow(Capability::ReadClipboard)?;
                let text = display.request(display.compositor.selection(Selection::Clipboard)).await?;
                let empty = || Update::Notice("The display's clipboard holds no text.".to_owned());
                Ok(Some(text.filter(|text| !text.is_empty()).map_or_else(empty, Update::Clipboard)))
            }
            (Input::SetClipboard(text), _) => {
                self.allow(Capability::WriteClipboard)?;
                display.request(display.compositor.set_selection(Selection::Clipboard, text)).await?;
                Ok(Some(Update::Notice("Your text is on the display's clipboard.".to_owned())))
            }
            (input, Some(takeover)) => takeover.forward(input).await.map(|()| None),
            (_, None) => Ok(None),
        }
    }

    /// Notes input that a recording of this display will lack.
    pub fn note_unrecorded(&self, input: &Input) {
        if input.takes_control() && *input != Input::TakeControl {
            self.display.trace.note_gap();
        }
    }
}

/// One viewer's status, as it changes.
pub(crate) struct Statuses {
    shared: watch::Receiver<SharedControl>,
    has_control: watch::Receiver<bool>,
    last: Option<Status>,
}

impl Statuses {
    /// The present status the first time, and after that the next that differs.
    pub async fn next(&mut self) -> Status {
        loop {
            let (status, expiry) = self.shared.borrow_and_update().status(*self.has_control.borrow_and_update());
            if self.last.replace(status.clone()).as_ref() != Some(&status) {
                return status;
            }
            let changed = async {
                tokio::select! {
                    _ = self.shared.changed() => {}
                    _ = self.has_control.changed() => {}
                }
            };
            match expiry {
                Some(expiry) => timeout_at(expiry, changed).await.unwrap_or_default(),
                None => changed.await,
            }
        }
    }
}
