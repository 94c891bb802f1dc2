//! A scripted screen with one window, for unit tests. Time is tokio's paused clock, so waiting costs nothing.
//!
//! A script lists what shows from which millisecond on. Rows are separated by `/` and cells by `|`:
//!
//! | Cell | Is |
//! |---|---|
//! | `Next` | A label that is only pixels |
//! | `[Next]`, `~[Next]` | A button with that label, enabled or disabled |
//! | `(Next)` | A button with that name which shows only an icon |
//! | `_` | A caret |
//! | `!busy`, `!crash` | Nothing, while the app computes or once it has crashed |

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use diorama_accessibility::{Handle, Node, Role, Scope, State, Tree, Win32Item};
use diorama_compositor::{Cursor, Frame, Layer, LayerKind, Scale, Scene, Shell, Window, WindowId};
use diorama_error::Result;
use diorama_geometry::{Rect, Size};
use diorama_process::{App, AppId};
use diorama_vision::{Page, Query};
use futures::future::{BoxFuture, ready};
use image::{Rgb, RgbImage, imageops};
use tokio::time::{Instant, sleep_until};

use crate::capture::Capture;
use crate::events::Event;
use crate::filter::WindowFilter;
use crate::screen::{Async, Screen, ScreenState};
use crate::view::{Timeout, View};

pub type Script<'a> = &'a [(u64, &'a str)];

pub const CELL: Size = Size::new(100, 40);
const SIZE: Size = Size::new(300, 120);
const WINDOW: WindowId = WindowId(1);
const TIMEOUT: Duration = Duration::from_secs(3);

pub struct FakeScreen {
    state: ScreenState,
    started: Instant,
    keyframes: Vec<Keyframe>,
    filter: Arc<dyn WindowFilter>,
}

#[derive(Default)]
struct Keyframe {
    from: Duration,
    image: Arc<RgbImage>,
    labels: Vec<(String, Rect)>,
    buttons: Vec<Node>,
    is_busy: bool,
    has_crashed: bool,
}

/// Runs `test` against a script, with a timeout of 3 s. Returns its outcome, and the milliseconds that it took.
pub fn run<T>(script: Script, test: impl AsyncFnOnce(View<'_>) -> T) -> (T, u128) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let (keyframes, started) = (script.iter().map(Keyframe::parse).collect(), Instant::now());
        let screen = FakeScreen { state: ScreenState::default(), started, keyframes, filter: Arc::new(BlocksNothing) };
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
            outcome = test(view) => (outcome, started.elapsed().as_millis()),
        }
    })
}

impl Keyframe {
    fn parse(&(from, rows): &(u64, &str)) -> Self {
        let mut keyframe = Self { from: Duration::from_millis(from), ..Self::default() };
        let mut image = RgbImage::new(SIZE.width, SIZE.height);
        for (row, cells) in (0..).zip(rows.split('/')) {
            for (column, cell) in (0..).zip(cells.split('|').map(str::trim)) {
                let place = Rect::new(column * CELL.width as i32, row * CELL.height as i32, CELL.width, CELL.height);
                let text = cell.trim_matches(['~', '[', ']', '(', ')']);
                let drawn =
                    Rect::new(place.x + 2, place.y + 15, if cell == "_" { 1 } else { 4 * text.len() as u32 }, 10);
                keyframe.is_busy |= cell == "!busy";
                keyframe.has_crashed |= cell == "!crash";
                if text.is_empty() || cell.starts_with('!') {
                    continue;
                }
                imageops::replace(&mut image, &pixels_of(cell, drawn.size()), drawn.x.into(), drawn.y.into());
                keyframe.labels.extend((cell != "_" && !cell.starts_with('(')).then(|| (text.to_owned(), drawn)));
                let states = if cell.starts_with('~') { vec![State::Disabled] } else { Vec::new() };
                keyframe.buttons.extend((text != cell).then(|| Node { states, ..node(Role::Button, text, place) }));
            }
        }
        Self { image: Arc::new(image), ..keyframe }
    }
}

/// A pattern that differs for each cell.
fn pixels_of(cell: &str, size: Size) -> RgbImage {
    RgbImage::from_fn(size.width, size.height, |x, y| {
        let mut hasher = DefaultHasher::new();
        (cell, x, y).hash(&mut hasher);
        Rgb([hasher.finish() as u8 | 0x80; 3])
    })
}

fn node(role: Role, name: &str, rect: Rect) -> Node {
    let handle = Handle::Win32(Win32Item { window: rect.x as u32, item: rect.y as u64 });
    let (depth, name) = (usize::from(role != Role::Window), name.to_owned());
    Node { name, ..Node::new(WINDOW, handle, depth, role, rect) }
}

impl FakeScreen {
    fn current(&self) -> &Keyframe {
        self.keyframes.iter().rfind(|keyframe| keyframe.from <= self.started.elapsed()).unwrap()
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
            surface_origin: Default::default(),
            x11_id: None,
            identity: Default::default(),
        };
        let layers = vec![Layer { rect: window.rect, window: Some(WINDOW), kind: LayerKind::Content }];
        Arc::new(Scene { windows: vec![window], layers, ..Scene::empty(SIZE, Scale::ONE) })
    }

    fn frame(&self, _: Cursor) -> Async<'_, Frame> {
        Box::pin(ready(Ok(Frame { image: self.current().image.clone(), scene: Scene::clone(&self.last_scene()) })))
    }

    fn window_frame(&self, _: WindowId) -> Async<'_, Frame> {
        self.frame(Cursor::Hidden)
    }

    fn ocr<'a>(&'a self, of: &'a Capture, _: Option<Query>, _: Option<&'a str>, _: Instant) -> Async<'a, Page> {
        let keyframe = self.keyframes.iter().find(|keyframe| Arc::ptr_eq(&keyframe.image, &of.image)).unwrap();
        Box::pin(ready(Ok(Page::of_labels(&keyframe.labels, of.area))))
    }

    fn tree<'a>(&'a self, _: &'a Scene, _: &'a Window, _: Scope, _: Instant) -> Async<'a, Tree> {
        let nodes =
            [node(Role::Window, "Fake", SIZE.into())].into_iter().chain(self.current().buttons.clone()).collect();
        Box::pin(ready(Ok(Tree { nodes, ..Tree::default() })))
    }

    fn prepare_tree<'a>(&'a self, _: &'a Window) -> BoxFuture<'a, ()> {
        Box::pin(ready(()))
    }

    fn await_wine(&self, _: Duration) -> Async<'_, Option<bool>> {
        Box::pin(ready(Ok(None)))
    }

    fn is_busy(&self, _: &Scene) -> bool {
        self.current().is_busy
    }

    fn is_frozen(&self) -> bool {
        false
    }

    fn apps(&self) -> Vec<App> {
        let exit_code = self.current().has_crashed.then_some(139);
        vec![App { id: AppId(1), command: "fake".to_owned(), pid: 1, running: exit_code.is_none(), exit_code }]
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
