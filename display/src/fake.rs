//! A scripted screen with one window, for unit tests. Time is tokio's paused clock, so waiting costs nothing.
//!
//! A script lists what shows from which millisecond on. Rows are separated by `/` and cells by `|`:
//!
//! | Cell | Is |
//! |---|---|
//! | `Next` | A label that is only pixels |
//! | `[Next]`, `~[Next]` | A button with that label, enabled or disabled |
//! | `(Next)` | A button with that name which shows only an icon |
//! | `[Zoom -=Zoom]` | A button named "Zoom -", on which OCR reads "Zoom" |
//! | `^[Next]` | A button that is scrolled away, until the toolkit is asked for it |
//! | `#[Red]` | A row of a list |
//! | `<Name>`, `{Ada}` | A label that is in the tree too, and a field with that value |
//! | `{{Ada}}` | A field that fills the window |
//! | `*Play` | A label whose pixels differ in every step of the script |
//! | `_` | A caret |
//! | `!busy`, `!crash` | Nothing, while the app computes or once it has crashed |
//! | `!blocked` | Nothing, while the app reads no input |
//! | `!java` | Nothing. In the first step, it makes the app one of Java's |
//! | `!modal` | Nothing, while the cells after it are in a modal dialog |

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use diorama_accessibility::{Extent, Handle, Node, Role, Scope, State, Tree, Win32Item};
use diorama_compositor::{Cursor, Frame, Layer, LayerKind, PressCheck, Scale, Scene, Shell, Window, WindowId};
use diorama_error::Result;
use diorama_geometry::{Point, Rect, Size};
use diorama_process::{App, AppId};
use diorama_toolkit::{AppKind, Toolkit};
use diorama_vision::{Page, Query};
use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use image::{Rgb, RgbImage, imageops};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::capture::Capture;
use crate::events::Event;
use crate::filter::WindowFilter;
use crate::locator::{Pointer, Push, ScrolledAway};
use crate::screen::{Async, Screen, ScreenState};
use crate::view::{Timeout, View};

pub type Script<'a> = &'a [(u64, &'a str)];

pub const CELL: Size = Size::new(100, 40);
const SIZE: Size = Size::new(300, 120);
const WINDOW: WindowId = WindowId(1);
const TIMEOUT: Duration = Duration::from_secs(3);
/// From the request for a press to its delivery.
const PRESS_DELAY: Duration = Duration::from_millis(2);

pub struct FakeScreen {
    state: ScreenState,
    started: Instant,
    keyframes: Vec<Keyframe>,
    filter: Arc<dyn WindowFilter>,
    pointer: Mutex<Point>,
    has_scrolled: AtomicBool,
}

#[derive(Default)]
struct Keyframe {
    from: Duration,
    image: Arc<RgbImage>,
    labels: Vec<(String, Rect)>,
    controls: Vec<Node>,
    is_busy: bool,
    is_blocked: bool,
    is_java: bool,
    has_crashed: bool,
}

/// Runs `test` against a script, with a timeout of 3 s. Returns its outcome, and the milliseconds that it took.
pub fn run<T>(script: Script, test: impl AsyncFnOnce(View<'_>, &FakeScreen) -> T) -> (T, u128) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let (keyframes, started) = (script.iter().map(Keyframe::parse).collect(), Instant::now());
        let (state, pointer, has_scrolled) = Default::default();
        let screen = FakeScreen { state, started, keyframes, filter: Arc::new(BlocksNothing), pointer, has_scrolled };
        let view =
            View { screen: &screen, filter: &screen.filter, timeout: Timeout::from_now(TIMEOUT), dry_run: false };
        let publishing = async {
            for keyframe in &screen.keyframes[1..] {
                sleep_until(started + keyframe.from).await;
                screen.state.events.publish(Event::Damage);
            }
            std::future::pending().await
        };
        tokio::select! {
            biased;
            () = publishing => unreachable!(),
            outcome = test(view, &screen) => (outcome, started.elapsed().as_millis()),
        }
    })
}

impl Keyframe {
    fn parse(&(from, rows): &(u64, &str)) -> Self {
        let mut keyframe = Self { from: Duration::from_millis(from), ..Self::default() };
        let (mut image, mut depth) = (RgbImage::new(SIZE.width, SIZE.height), 1);
        for (row, cells) in (0..).zip(rows.split('/')) {
            for (column, cell) in (0..).zip(cells.split('|').map(str::trim)) {
                let place = Rect::new(column * CELL.width as i32, row * CELL.height as i32, CELL.width, CELL.height);
                let inner = cell.trim_matches(['~', '^', '*', '#', '[', ']', '(', ')', '<', '>', '{', '}']);
                let (name, text) = inner.split_once('=').unwrap_or((inner, inner));
                let drawn =
                    Rect::new(place.x + 2, place.y + 15, if cell == "_" { 1 } else { 4 * text.len() as u32 }, 10);
                keyframe.is_busy |= cell == "!busy";
                keyframe.has_crashed |= cell == "!crash";
                keyframe.is_blocked |= cell == "!blocked";
                keyframe.is_java |= cell == "!java";
                if cell == "!modal" {
                    keyframe.controls.push(Node { is_modal: true, ..node(Role::Group, "Question", place, 1) });
                    depth = 2;
                }
                if cell.is_empty() || cell.starts_with('!') {
                    continue;
                }
                let pixels = pixels_of((cell, cell.starts_with('*').then_some(from)), drawn.size());
                imageops::replace(&mut image, &pixels, drawn.x.into(), drawn.y.into());
                let is_legible = !(text.is_empty() || cell.starts_with(['_', '(', '^']));
                keyframe.labels.extend(is_legible.then(|| (text.to_owned(), drawn)));
                let place = if cell.starts_with('(') { Rect { width: CELL.height, ..place } } else { place };
                let place = if cell.starts_with("{{") { SIZE.into() } else { place };
                let states = if cell.starts_with('~') { vec![State::Disabled] } else { Vec::new() };
                let scrolled_out_of = cell.starts_with('^').then_some(SIZE.into());
                keyframe.controls.extend(match cell.chars().last() {
                    Some(']') if cell.starts_with('#') => Some(node(Role::Item, name, place, depth)),
                    Some(']' | ')') => Some(Node { states, scrolled_out_of, ..node(Role::Button, name, place, depth) }),
                    Some('>') => Some(node(Role::Label, name, place, depth)),
                    Some('}') => Some(Node { value: Some(name.to_owned()), ..node(Role::Textbox, "", place, depth) }),
                    _ => None,
                });
            }
        }
        Self { image: Arc::new(image), ..keyframe }
    }
}

/// A pattern that differs for each cell.
fn pixels_of(cell: impl Copy + Hash, size: Size) -> RgbImage {
    RgbImage::from_fn(size.width, size.height, |x, y| {
        let mut hasher = DefaultHasher::new();
        (cell, x, y).hash(&mut hasher);
        Rgb([hasher.finish() as u8 | 0x80; 3])
    })
}

fn node(role: Role, name: &str, rect: Rect, depth: usize) -> Node {
    let handle = Handle::Win32(Win32Item { window: rect.x as u32 + depth as u32, item: rect.y as u64 });
    Node { name: name.to_owned(), ..Node::new(WINDOW, handle, depth, role, rect) }
}

impl FakeScreen {
    fn current(&self) -> &Keyframe {
        self.keyframes.iter().rfind(|keyframe| keyframe.from <= self.started.elapsed()).unwrap()
    }

    async fn unblocked(&self) {
        while self.current().is_blocked {
            sleep(Duration::from_millis(1)).await;
        }
    }
}

impl Pointer for &FakeScreen {
    fn hover(&self, point: Point) -> Async<'_, ()> {
        *self.pointer.lock() = point;
        Box::pin(self.unblocked().map(Ok))
    }

    fn close_popup(&self, _: bool) -> Async<'_, ()> {
        Box::pin(ready(Ok(())))
    }

    fn scroll_towards<'a>(&'a self, _: &'a ScrolledAway, _: bool) -> Async<'a, bool> {
        self.has_scrolled.store(true, Ordering::Relaxed);
        Box::pin(ready(Ok(true)))
    }

    fn push<'a>(&'a self, _: &'a Push, _: Option<Point>, check: Option<PressCheck>) -> Async<'a, Option<WindowId>> {
        Box::pin(async {
            sleep(PRESS_DELAY).await;
            match check.unwrap()(&self.frame(Cursor::Hidden).await?) {
                true => Ok(Some(WINDOW)),
                false => Err(diorama_compositor::Error::TargetChanged.into()),
            }
        })
    }
}

impl Screen for FakeScreen {
    fn state(&self) -> &ScreenState {
        &self.state
    }

    fn check_health(&self) -> Result<()> {
        Ok(())
    }

    fn scene(&self) -> Async<'_, Scene> {
        Box::pin(ready(Ok(Scene::clone(&self.last_scene()))))
    }

    fn last_scene(&self) -> Arc<Scene> {
        let toolkit = if self.keyframes[0].is_java { Toolkit::Awt } else { Toolkit::Other };
        let window = Window {
            id: WINDOW,
            title: "Fake".to_owned(),
            app_id: String::new(),
            shell: Shell::Wayland,
            rect: SIZE.into(),
            focused: true,
            pid: None,
            state: Default::default(),
            parent: None,
            workspace: Default::default(),
            pinned: false,
            is_modal: false,
            surface_origin: Default::default(),
            x11_id: None,
            identity: Arc::new(AppKind { toolkit, ..AppKind::default() }.into()),
        };
        let layers = vec![Layer::new(window.rect, Some(WINDOW), LayerKind::Content)];
        Arc::new(Scene {
            windows: vec![window],
            layers,
            pointer: *self.pointer.lock(),
            ..Scene::empty(SIZE, Scale::ONE)
        })
    }

    fn frame(&self, _: Cursor) -> Async<'_, Frame> {
        Box::pin(ready(Ok(Frame { image: self.current().image.clone(), scene: Scene::clone(&self.last_scene()) })))
    }

    fn subsurfaces(&self, _: WindowId) -> Async<'_, Vec<Rect>> {
        Box::pin(ready(Ok(Vec::new())))
    }

    fn window_frame(&self, _: WindowId) -> Async<'_, Frame> {
        self.frame(Cursor::Hidden)
    }

    fn ocr<'a>(&'a self, of: &'a Capture, _: Option<Query>, _: Option<&'a str>, _: Instant) -> Async<'a, Page> {
        let keyframe = self.keyframes.iter().find(|keyframe| Arc::ptr_eq(&keyframe.image, &of.image)).unwrap();
        Box::pin(ready(Ok(Page::of_labels(&keyframe.labels, of.area))))
    }

    fn ocr_again<'a>(&'a self, of: &'a Capture, query: Query, lang: Option<&'a str>, by: Instant) -> Async<'a, Page> {
        self.ocr(of, Some(query), lang, by)
    }

    fn tree<'a>(&'a self, _: &'a Scene, _: &'a Window, scope: Scope, _: Instant) -> Async<'a, Tree> {
        let mut nodes = self.current().controls.clone();
        nodes.iter_mut().for_each(|node| {
            node.scrolled_out_of = node.scrolled_out_of.filter(|_| !self.has_scrolled.load(Ordering::Relaxed))
        });
        let is_modal = nodes.iter().any(|node| node.is_modal);
        nodes.retain(|node| match scope.extent {
            Extent::At(point) => node.scrolled_out_of.is_none() && node.rect.contains(point),
            extent => node.scrolled_out_of.is_none() || extent == Extent::WithScrolledAway,
        });
        let is_hit = |node: &&Node| matches!(scope.extent, Extent::At(_)) && (node.depth > 1 || !is_modal);
        let hit = Some(nodes.iter().filter(is_hit).map(|node| node.handle.clone()).collect());
        if !self.current().controls.is_empty() {
            nodes.insert(0, node(Role::Window, "Fake", SIZE.into(), 0));
        }
        Box::pin(ready(Ok(Tree { nodes, hit, incomplete: None })))
    }

    fn prepare_tree<'a>(&'a self, _: &'a Window) -> BoxFuture<'a, ()> {
        Box::pin(ready(()))
    }

    fn await_wine(&self, _: Duration) -> Async<'_, Option<bool>> {
        Box::pin(ready(Ok(None)))
    }

    fn await_answer<'a>(&'a self, _: &'a Window, limit: Duration) -> Async<'a, bool> {
        Box::pin(timeout(limit, self.unblocked()).map(|outcome| Ok(outcome.is_ok())))
    }

    fn newest_app_when_emptied(&self) -> Option<AppId> {
        None
    }

    fn is_busy(&self, _: Option<&Window>) -> bool {
        self.current().is_busy
    }

    fn is_frozen(&self) -> bool {
        false
    }

    fn apps(&self) -> Vec<App> {
        let exit_code = self.current().has_crashed.then_some(139);
        vec![App { running: exit_code.is_none(), exit_code, ..App::new(AppId(1), "fake".to_owned(), 1) }]
    }

    fn app_of(&self, _: &Window) -> Option<App> {
        self.apps().pop()
    }

    fn output(&self, _: AppId) -> String {
        String::new()
    }
}

struct BlocksNothing;

impl WindowFilter for BlocksNothing {
    fn blocks(&self, _: &Window, _: Option<&App>) -> bool {
        false
    }

    fn blocks_name(&self, _: &str) -> bool {
        false
    }

    fn refusal(&self, _: &Window) -> String {
        unreachable!()
    }

    fn hides_output(&self, _: &App) -> bool {
        false
    }

    fn may_block_dialogs(&self) -> bool {
        false
    }
}
