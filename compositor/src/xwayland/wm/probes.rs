//! Detects when an X11 app has handled its events.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use futures::channel::oneshot;
use x11rb::protocol::xproto::{
    ConnectionExt as _, EXPOSE_EVENT, EventMask, ExposeEvent, PROPERTY_NOTIFY_EVENT, PropertyNotifyEvent,
    SELECTION_REQUEST_EVENT,
};
use x11rb::wrapper::ConnectionExt as _;

use super::event_loops::EventLoop;
use super::probe_steps::{AWAIT_SLEEP, Step, Watch, answers_in_order, steps_for};
use super::{Outcome, Wm};
use crate::activity::{Activity, MainThread, Sleeps, activity, event_waits, sleeps_of_thread};
use crate::input::acknowledgment::Level;
use crate::xwayland::messages::{AppProbe, SelectionRequest, WindowEvent, WmEvent, Xid};

/// How often a process's state is sampled. The kernel has no event for falling asleep.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(2);
/// The first samples after a request come sooner, since an idle app deals with it at once.
const FIRST_SAMPLE_INTERVAL: Duration = Duration::from_micros(200);
/// A new window is shown after this long, whether its app has drawn it or not.
const TIME_FOR_FIRST_DRAWING: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Probes {
    running: Vec<Probe>,
    last_ping: u32,
    /// The window whose user time was last reported since a probe began. A report for each key would slow typing.
    user_time_reported: Option<Xid>,
}

struct Probe {
    window: Xid,
    steps: VecDeque<Step>,
    goal: Goal,
    /// Its steps end only on proof.
    is_proof: bool,
}

enum Goal {
    CaughtUp(oneshot::Sender<bool>),
    Drawn { deadline: Instant },
}

impl Probes {
    /// When the probes next need to run, unless an event comes first.
    pub fn next_timeout(&self) -> Option<Duration> {
        let next = |probe: &Probe| match (probe.steps.front(), &probe.goal) {
            (Some(Step::Pong(_)), Goal::CaughtUp(_)) => None,
            (Some(Step::Pong(_)), Goal::Drawn { deadline }) => Some(deadline.saturating_duration_since(Instant::now())),
            (Some(Step::Sampling(_) | Step::Woken(_) | Step::Exposed { .. }), _) => Some(SAMPLE_INTERVAL),
            (Some(Step::Requested { since, .. }), _) => {
                Some((since.elapsed() / 4).clamp(FIRST_SAMPLE_INTERVAL, SAMPLE_INTERVAL))
            }
            _ => Some(Duration::ZERO),
        };
        self.running.iter().filter_map(next).min()
    }

    pub fn take_pong(&mut self, number: u32) {
        for probe in &mut self.running {
            probe.steps.pop_front_if(|step| matches!(step, Step::Pong(awaited) if *awaited == number));
        }
    }
}

impl Wm {
    pub(super) fn catch_up(&mut self, app: Option<AppProbe>, waiter: oneshot::Sender<bool>) -> Outcome {
        // Xwayland delivers queued input between requests, so the app has all of it once this is answered.
        let is_typed_into =
            |probe: AppProbe| matches!(probe.level, Level::Text(_)) && self.focus.window() == Some(probe.window);
        if self.is_focus_nowhere()? && app.is_some_and(is_typed_into) {
            self.report(WmEvent::FocusDropped);
            self.restore_focus()?;
        }
        self.probes.user_time_reported = None;
        let known = app.and_then(|probe| Some((self.managed.get(&probe.window)?, probe)));
        self.probes.running.push(Probe {
            window: app.map_or(x11rb::NONE, |probe| probe.window),
            steps: known.map(|(app, probe)| steps_for(app, probe)).unwrap_or_default().into(),
            goal: Goal::CaughtUp(waiter),
            is_proof: known.is_some_and(|(app, probe)| probe.level == Level::Keymap || answers_in_order(app, probe)),
        });
        Ok(())
    }

    pub(super) fn await_first_drawing(&mut self, window: Xid) -> Outcome {
        self.x.sync()?;
        let pings = self.managed.get(&window).is_some_and(|app| app.properties.protocols.ping);
        let steps = pings.then_some(Step::Ping).into_iter().chain([AWAIT_SLEEP]).collect();
        let goal = Goal::Drawn { deadline: Instant::now() + TIME_FOR_FIRST_DRAWING };
        self.probes.running.push(Probe { window, steps, goal, is_proof: false });
        Ok(())
    }

    pub(super) fn on_user_time(&mut self, window: Xid) {
        if self.probes.user_time_reported.replace(window) != Some(window) {
            self.report(WmEvent::UserTimeSet(window));
        }
    }

    /// An app has refused the request of this number.
    pub(super) fn on_refusal(&mut self, refused: u32) {
        let awaits =
            |step: &mut Step| matches!(step, Step::Requested { number, .. } | Step::Read(number) if *number == refused);
        for probe in &mut self.probes.running {
            if let Some((_, app)) = probe.steps.pop_front_if(awaits).zip(self.managed.get_mut(&probe.window)) {
                app.event_loop = EventLoop::Refuses;
            }
        }
    }

    pub(super) fn advance_probes(&mut self) -> Outcome {
        // A ping would overtake a press that X11 holds back.
        if self.focus.holds_press() {
            return Ok(());
        }
        for mut probe in std::mem::take(&mut self.probes.running) {
            let is_over = self.advance(&mut probe)?;
            match probe.goal {
                Goal::CaughtUp(waiter) if is_over => self.report(WmEvent::CaughtUp(waiter, probe.is_proof)),
                Goal::CaughtUp(waiter) if waiter.is_canceled() => {}
                Goal::Drawn { deadline } if is_over || Instant::now() >= deadline => {
                    self.report_window(probe.window, WindowEvent::Drawn);
                }
                _ => self.probes.running.push(probe),
            }
        }
        Ok(())
    }

    /// A wait for X11's reply counts as work. It looks like a wait for events, but does not outlast our own round trips.
    fn main_thread(&self, pid: u32) -> Outcome<MainThread> {
        let Some(wait) = event_waits(pid) else {
            return Ok(Some(MainThread::of(pid))
                .filter(|it| *it != MainThread::Waiting)
                .unwrap_or(MainThread::Running));
        };
        // X11 may answer the first before a request that the app sent earlier.
        self.x.sync()?;
        self.x.sync()?;
        Ok(if event_waits(pid) == Some(wait) { MainThread::Waiting } else { MainThread::Running })
    }

    /// Advances the probe's current step as far as it can go now, and returns whether no step was left.
    ///
    /// So a probe ends one iteration after its last step, and the events that its app caused are reported first.
    fn advance(&mut self, probe: &mut Probe) -> Outcome<bool> {
        let (Some(app), Some(step)) = (self.managed.get(&probe.window), probe.steps.front_mut()) else {
            return Ok(true);
        };
        let sample = || app.pid.map_or(Activity::Asleep { context_switches: 0 }, activity);
        match step {
            Step::Ping => {
                self.probes.last_ping = self.probes.last_ping.wrapping_add(1);
                self.send_protocol(probe.window, self.atoms._NET_WM_PING, self.probes.last_ping)?;
                *step = Step::Pong(self.probes.last_ping);
            }
            Step::Pong(_) => {}
            Step::Wake => {
                let sleeps = app.pid.map(Sleeps::of);
                // Some programs quit at any client message. None minds a change to a property that it does not know.
                let (response_type, window, atom) = (PROPERTY_NOTIFY_EVENT, probe.window, self.atoms._NET_WM_PING);
                let event = PropertyNotifyEvent { response_type, window, atom, ..PropertyNotifyEvent::default() };
                self.x.send_event(false, window, EventMask::NO_EVENT, event)?;
                self.x.sync()?;
                *step = Step::Woken(sleeps);
            }
            Step::Woken(sleeps) => {
                if sleeps.zip(app.pid).is_none_or(|(sleeps, pid)| sleeps.has_woken(pid)) {
                    probe.steps.pop_front();
                }
            }
            &mut Step::Expose(thread) => {
                let sleeps = app.pid.and_then(|pid| sleeps_of_thread(pid, thread));
                let event = ExposeEvent { response_type: EXPOSE_EVENT, window: probe.window, ..ExposeEvent::default() };
                self.x.send_event(false, probe.window, EventMask::NO_EVENT, event)?;
                *step = Step::Exposed { thread, sleeps };
            }
            Step::Exposed { thread, sleeps } => {
                if sleeps.is_none() || app.pid.and_then(|pid| sleeps_of_thread(pid, thread)) != *sleeps {
                    probe.steps.pop_front();
                }
            }
            Step::Request => {
                let sleeps = app.pid.map(Sleeps::of);
                self.probes.last_ping = self.probes.last_ping.wrapping_add(1);
                let (number, atom) = (self.probes.last_ping, self.atoms._NET_WM_PING);
                let request = SelectionRequest {
                    response_type: SELECTION_REQUEST_EVENT,
                    sequence: 0,
                    time: number,
                    owner: probe.window,
                    requestor: self.own,
                    selection: atom,
                    target: atom,
                    property: atom,
                };
                self.x.send_event(false, probe.window, EventMask::NO_EVENT, request)?;
                *step = Step::Requested { number, sleeps, since: Instant::now() };
            }
            Step::Requested { number, sleeps, since } => {
                let mut event_loop = app.event_loop;
                let has_read = match app.pid.zip(*sleeps) {
                    Some((pid, sleeps)) => {
                        let has_woken = sleeps.has_woken(pid);
                        event_loop.has_read(has_woken, self.main_thread(pid)?, since.elapsed(), probe.is_proof)
                    }
                    None => true,
                };
                if has_read {
                    self.managed.entry(probe.window).and_modify(|app| app.event_loop = event_loop);
                    self.x.sync()?;
                    *step = Step::Read(*number);
                }
            }
            // A refusal that the app sent before it slept has come by the next iteration.
            Step::Read(_) => _ = probe.steps.pop_front(),
            &mut Step::AwaitIdle { sleep, max } => *step = Step::Sampling(Watch::new(sleep, max, sample())),
            Step::Sampling(watch) => {
                // An app that sleeps because it waits for a reply has been woken by the time we get ours.
                self.x.sync()?;
                if watch.is_over(sample()) {
                    probe.steps.pop_front();
                }
            }
        }
        Ok(false)
    }
}
