//! Detects when an X11 app has handled its events.
//!
//! Most toolkits answer `_NET_WM_PING` in event order, which is enough. xterm and other Xt programs have no ping, and
//! Wine 8 answers while the input still queues in wineserver. Those are polled until their process is idle.
//! Tk has no ping either, and may be asleep inside a handler: that shows in that an event does not wake it, and in
//! [`super::event_loops`]. Java reads events in one thread and handles them in another, which an exposure must wake.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use futures::channel::oneshot;
use x11rb::protocol::xproto::{
    ConnectionExt as _, EXPOSE_EVENT, EventMask, ExposeEvent, PROPERTY_NOTIFY_EVENT, PropertyNotifyEvent,
    SELECTION_REQUEST_EVENT,
};
use x11rb::wrapper::ConnectionExt as _;

use super::event_loops::EventLoop;
use super::{Managed, Outcome, Wm};
use crate::activity::{Activity, Sleeps, activity, sleeps_of_thread};
use crate::input::acknowledgment::Level;
use crate::xwayland::messages::{AppProbe, SelectionRequest, WindowEvent, WmEvent, Xid};

/// How often a process's state is sampled. The kernel has no event for falling asleep.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(2);
/// The first samples after a request come sooner, since an idle app deals with it at once.
const FIRST_SAMPLE_INTERVAL: Duration = Duration::from_micros(200);
/// A sleep this long counts as idle, and not as a wait on another process.
const IDLE_SLEEP: Duration = Duration::from_millis(20);
/// An animating app is never idle, so each watch ends after a time that suffices for the work in question.
const TIME_FOR_INPUT: Duration = Duration::from_millis(100);
const TIME_FOR_BACKLOG: Duration = Duration::from_secs(3);
const TIME_PER_WINE_KEY: Duration = Duration::from_millis(100);
/// A new window is shown after this long, whether its app has drawn it or not.
const TIME_FOR_FIRST_DRAWING: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Probes {
    running: Vec<Probe>,
    last_ping: u32,
}

struct Probe {
    window: Xid,
    steps: VecDeque<Step>,
    goal: Goal,
}

enum Goal {
    CaughtUp(oneshot::Sender<()>),
    Drawn { deadline: Instant },
}

#[derive(Clone, Copy)]
enum Step {
    Ping,
    Pong(u32),
    AwaitIdle {
        sleep: Duration,
        max: Duration,
    },
    Sampling(Watch),
    Wake,
    Woken(Option<Sleeps>),
    /// Gives work to the thread of this name.
    Expose(&'static str),
    Exposed {
        thread: &'static str,
        sleeps: Option<u64>,
    },
    Request,
    Requested {
        number: u32,
        sleeps: Option<Sleeps>,
        since: Instant,
    },
    Read(u32),
}

#[derive(Clone, Copy)]
struct Watch {
    sleep: Duration,
    deadline: Instant,
    seen: Activity,
    seen_since: Instant,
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

impl Watch {
    fn is_over(&mut self, now: Activity) -> bool {
        let unchanged = std::mem::replace(&mut self.seen, now) == now;
        if !unchanged {
            self.seen_since = Instant::now();
        }
        match now {
            Activity::Stopped => false,
            Activity::Asleep { .. } if unchanged && self.seen_since.elapsed() >= self.sleep => true,
            _ => Instant::now() >= self.deadline,
        }
    }
}

fn steps_for(app: &Managed, AppProbe { level, is_queued, event_thread, .. }: AppProbe) -> Vec<Step> {
    let idle = |max| Step::AwaitIdle { sleep: IDLE_SLEEP, max };
    if let (Level::Listening, Some(thread)) = (level, event_thread) {
        return vec![Step::Expose(thread); 2];
    }
    match (app.properties.protocols.ping, level) {
        (true, Level::Text(keys @ 1..)) if is_queued => vec![Step::Ping, idle(TIME_PER_WINE_KEY * keys as u32)],
        // One sleep could be a wait for a wineserver that gets no processor. The second ping would find that out.
        (true, Level::Keymap) if is_queued => [Step::Ping, idle(TIME_FOR_BACKLOG)].repeat(2),
        (true, _) => vec![Step::Ping],
        // The first sleep may be that of a handler which has only just begun.
        (false, Level::Listening) if app.event_loop == EventLoop::Refuses => vec![Step::Request; 2],
        (false, Level::Listening) => vec![Step::Wake, Step::Request],
        (false, Level::Text(_)) => vec![Step::Request],
        (false, Level::Keymap) if app.event_loop == EventLoop::Refuses => vec![Step::Request],
        (false, Level::Keymap) => vec![Step::Request, idle(TIME_FOR_BACKLOG), Step::Request],
        (false, _) => vec![Step::AwaitIdle { sleep: Duration::ZERO, max: TIME_FOR_INPUT }],
    }
}

impl Wm {
    pub(super) fn catch_up(&mut self, app: Option<AppProbe>, waiter: oneshot::Sender<()>) -> Outcome {
        // Xwayland delivers queued input between requests, so the app has all of it once this is answered.
        let is_typed_into =
            |probe: AppProbe| matches!(probe.level, Level::Text(_)) && self.focus.window() == Some(probe.window);
        if self.is_focus_nowhere()? && app.is_some_and(is_typed_into) {
            self.report(WmEvent::FocusDropped);
            self.restore_focus()?;
        }
        let steps = app.and_then(|probe| Some(steps_for(self.managed.get(&probe.window)?, probe)));
        let window = app.map_or(x11rb::NONE, |probe| probe.window);
        self.probes.running.push(Probe {
            window,
            steps: steps.unwrap_or_default().into(),
            goal: Goal::CaughtUp(waiter),
        });
        Ok(())
    }

    pub(super) fn await_first_drawing(&mut self, window: Xid) -> Outcome {
        self.x.sync()?;
        let pings = self.managed.get(&window).is_some_and(|app| app.properties.protocols.ping);
        let idle = Step::AwaitIdle { sleep: Duration::ZERO, max: TIME_FOR_INPUT };
        let steps = pings.then_some(Step::Ping).into_iter().chain([idle]).collect();
        let goal = Goal::Drawn { deadline: Instant::now() + TIME_FOR_FIRST_DRAWING };
        self.probes.running.push(Probe { window, steps, goal });
        Ok(())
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
                Goal::CaughtUp(waiter) if is_over => self.report(WmEvent::CaughtUp(waiter)),
                Goal::CaughtUp(waiter) if waiter.is_canceled() => {}
                Goal::Drawn { deadline } if is_over || Instant::now() >= deadline => {
                    self.report_window(probe.window, WindowEvent::Drawn);
                }
                _ => self.probes.running.push(probe),
            }
        }
        Ok(())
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
                let (process, mut event_loop) = (app.pid.zip(*sleeps), app.event_loop);
                // An app that sleeps because it waits for a reply has been woken by the time we get ours.
                self.x.sync()?;
                if process.is_none_or(|(pid, sleeps)| event_loop.has_read(pid, sleeps, since.elapsed())) {
                    self.managed.entry(probe.window).and_modify(|app| app.event_loop = event_loop);
                    self.x.sync()?;
                    *step = Step::Read(*number);
                }
            }
            // A refusal that the app sent before it slept has come by the next iteration.
            Step::Read(_) => _ = probe.steps.pop_front(),
            Step::AwaitIdle { sleep, max } => {
                let now = Instant::now();
                *step = Step::Sampling(Watch { sleep: *sleep, deadline: now + *max, seen: sample(), seen_since: now });
            }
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
