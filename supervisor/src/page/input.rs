//! What the person does in the page, in their order: input for the display, and commands for the recorder.

use std::time::Duration;

use diorama_error::{Code, Result};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::Session;
use super::protocol::RecorderCommand;
use crate::recorder::Recorder;
use crate::trace::Pending;
use crate::viewing::{Input, Takeover};

const MAX_NOTCHES: u32 = 100;
const MAX_TEXT_BYTES: usize = 4096;
/// Input that has waited for the recorder keeps this much of its pauses, since apps miss a press that takes no time.
const MAX_BUTTON_PAUSE: Duration = Duration::from_millis(50);
const MAX_OTHER_PAUSE: Duration = Duration::from_millis(4);

pub(super) enum Command {
    /// With the time at which it arrived.
    Input(Input, Instant),
    Recorder(RecorderCommand),
}

/// Refuses what no keyboard and no wheel sends at once.
pub(super) fn checked(input: Input) -> Result<Input> {
    let problem = match &input {
        Input::Scroll { dx, dy } if dx.unsigned_abs().max(dy.unsigned_abs()) > MAX_NOTCHES => {
            format!("turns the wheel by over {MAX_NOTCHES} notches")
        }
        Input::Text(text) if text.len() > MAX_TEXT_BYTES => format!("types over {MAX_TEXT_BYTES} bytes"),
        _ => return Ok(input),
    };
    Err(Code::Limit.because(format!("A message {problem}.")))
}

impl Session {
    pub(super) async fn process_commands(&self, mut commands: mpsc::Receiver<Command>) -> Result<()> {
        let (mut takeover, mut recorder) = (None, Recorder::new(self.viewer.clone()));
        // When the last input arrived, and when it was passed on.
        let mut last = (Instant::now(), Instant::now());
        loop {
            let command = match recorder.flush_time() {
                Some(time) => timeout_at(time, commands.recv()).await,
                None => Ok(commands.recv().await),
            };
            let outcome = match command {
                Ok(None) => return Ok(()),
                Err(_) => {
                    recorder.flush().await;
                    continue;
                }
                Ok(Some(Command::Recorder(command))) => self.command_recorder(command, &mut recorder).await,
                Ok(Some(Command::Input(input, arrived))) if self.viewer.display.trace.recorded.borrow().is_on => {
                    let max = if matches!(input, Input::Button { .. }) { MAX_BUTTON_PAUSE } else { MAX_OTHER_PAUSE };
                    let due = last.1 + (arrived - last.0).min(max);
                    if Instant::now() < due {
                        sleep_until(due).await;
                    }
                    let outcome = self.record(input, arrived, &mut recorder, &mut takeover).await;
                    last = (arrived, Instant::now());
                    outcome
                }
                Ok(Some(Command::Input(input, _))) => {
                    self.viewer.note_unrecorded(&input);
                    self.act(input, &mut takeover).await
                }
            };
            if let Err(error) = outcome {
                self.notify(error).await?;
            }
        }
    }

    async fn act(&self, input: Input, takeover: &mut Option<Takeover>) -> Result<()> {
        match self.viewer.act(input, takeover).await? {
            Some(answer) => self.outgoing.send(answer).await,
            None => Ok(()),
        }
    }

    /// Input that the display refuses is no step.
    async fn record(
        &self,
        input: Input,
        arrived: Instant,
        recorder: &mut Recorder,
        takeover: &mut Option<Takeover>,
    ) -> Result<()> {
        if takeover.is_none() && !input.takes_control() {
            return self.act(input, takeover).await;
        }
        // The app may end at this input, and the recording must then wait for its step.
        let _pending = (!matches!(input, Input::Move(_))).then(|| Pending::new(&self.viewer.display.trace.recorded));
        self.act(Input::TakeControl, takeover).await?;
        if let Input::Button { at, .. } = input {
            recorder.before(&Input::Move(at), arrived).await?;
            self.act(Input::Move(at), takeover).await.ok();
        }
        // A release must arrive even if it cannot be recorded.
        let gestures = recorder.before(&input, arrived).await;
        match self.act(input, takeover).await {
            Ok(()) => recorder.after(gestures?).await,
            Err(refusal) => {
                recorder.forget_press();
                Err(refusal)
            }
        }
    }
}
