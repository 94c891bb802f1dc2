//! Fixed and generated cases, as lists of the same operations, with the invariants checked after each.

mod history;

use diorama_geometry::{Point, Rect};
use proptest::option::of as maybe;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Rearrangement;
use crate::windows::placement::{SideLimits, SizeLimits};

const SCREEN: Size = Size::new(1000, 800);

#[derive(Clone, Debug)]
enum Op {
    Add(u32),
    Open { id: u32, size: Size, asked: Option<Point>, hints: Hints },
    Close(u32),
    Activate(u32),
    Raise(u32),
    Hint(u32, Hints),
    Enter(u32, WindowState),
    Leave(u32, WindowState),
    Change(u32, WindowChange),
    Resized(u32, Size),
    Screen(Size),
    User(Rearrangement),
}

fn apply(stack: &mut Stack, op: Op) {
    match op {
        Op::Add(id) if stack.get(WindowId(id)).is_none() => stack.add(WindowId(id)),
        Op::Add(_) => {}
        Op::Open { id, size, asked, hints } => {
            apply(stack, Op::Add(id));
            stack.set_hints(WindowId(id), hints);
            stack.place(WindowId(id), size, asked);
            stack.reveal(WindowId(id));
        }
        Op::Close(id) => stack.remove(WindowId(id)),
        Op::Activate(id) => stack.activate(WindowId(id)),
        Op::Raise(id) => stack.raise(WindowId(id)),
        Op::Hint(id, hints) => stack.set_hints(WindowId(id), hints),
        Op::Enter(id, state) => stack.enter_state(WindowId(id), state),
        Op::Leave(id, state) => stack.leave_state(WindowId(id), state),
        Op::Change(id, change) => stack.change(WindowId(id), change),
        Op::Resized(id, size) => stack.resized(WindowId(id), size),
        Op::Screen(size) => stack.set_monitors(size.into()),
        Op::User(operation) => drop(stack.rearrange(&operation)),
    }
}

fn assert_invariants(stack: &Stack) {
    for (depth, entry) in stack.entries.iter().enumerate() {
        let beneath = &stack.entries[depth + 1..];
        assert!(beneath.iter().all(|other| other.id != entry.id), "{} is there twice", entry.id);
        if let Some(parent) = entry.hints.parent {
            assert!(beneath.iter().any(|other| other.id == parent), "{} is not above its parent", entry.id);
            assert_eq!(stack.get(parent).unwrap().assignment, entry.assignment, "{} is not with its parent", entry.id);
        }
        assert!(stack.rect(entry).intersection(stack.screen.into()).is_some(), "{} is off the screen", entry.id);
    }
    match stack.focus {
        Some(focus) => assert!(stack.shown().any(|entry| entry.id == focus), "the focus is on nothing that shows"),
        None => assert!(stack.shown().all(|entry| entry.hints.passive), "nothing has the focus"),
    }
}

fn run(ops: impl IntoIterator<Item = Op>) -> Stack {
    let mut stack = Stack::new(SCREEN.into(), Scale::ONE);
    for op in ops {
        apply(&mut stack, op);
        assert_invariants(&stack);
    }
    stack
}

fn open(id: u32) -> Op {
    Op::Open { id, size: Size::new(400, 200), asked: None, hints: Hints::default() }
}

fn open_dialog(id: u32, parent: u32) -> Op {
    let hints = Hints { parent: Some(WindowId(parent)), ..Hints::default() };
    Op::Open { id, size: Size::new(100, 50), asked: None, hints }
}

fn workspace(number: u32) -> Workspace {
    number.try_into().unwrap()
}

fn show(number: u32) -> Op {
    Op::User(Rearrangement::Show(workspace(number)))
}

fn assign(id: u32, assignment: Assignment) -> Op {
    Op::User(Rearrangement::Change(
        WindowId(id),
        WindowChange { assignment: Some(assignment), ..WindowChange::default() },
    ))
}

fn order(stack: &Stack) -> Vec<u32> {
    stack.shown().map(|entry| entry.id.0).collect()
}

fn rect(stack: &Stack, id: u32) -> Rect {
    stack.rect(stack.get(WindowId(id)).unwrap())
}

#[test]
fn a_window_is_centred_on_the_screen_and_a_dialog_on_its_parent() {
    assert_eq!(rect(&run([open(1)]), 1), Rect::new(300, 300, 400, 200));
    let to_corner = WindowChange { x: Some(0), y: Some(0), ..WindowChange::default() };
    assert_eq!(rect(&run([open(1), Op::Change(1, to_corner), open_dialog(2, 1)]), 2), Rect::new(150, 75, 100, 50));
}

#[test]
fn a_new_window_is_kept_on_the_screen() {
    let asking = |size| Op::Open { id: 1, size, asked: Some(Point::new(950, -20)), hints: Hints::default() };
    assert_eq!(rect(&run([asking(Size::new(400, 200))]), 1), Rect::new(600, 0, 400, 200));
    assert_eq!(rect(&run([asking(Size::new(4000, 200))]), 1), Rect::new(0, 0, 1000, 200));
}

#[test]
fn focus_returns_to_the_window_beneath() {
    let stack = run([open(1), open(2), open(3), Op::Activate(1), Op::Close(1)]);
    assert_eq!(stack.focus(), Some(WindowId(3)));
    let stack = run([open(1), open(2), Op::Enter(2, WindowState::Minimized)]);
    assert_eq!(stack.focus(), Some(WindowId(1)));
}

#[test]
fn a_parent_brings_its_dialog_along() {
    let stack = run([open(1), open_dialog(2, 1), open(3), Op::Activate(1)]);
    assert_eq!((order(&stack), stack.focus()), (vec![2, 1, 3], Some(WindowId(1))));
}

#[test]
fn leaving_fullscreen_goes_back_to_maximized_and_then_to_the_old_place() {
    let mut stack = run([open(1), Op::Enter(1, WindowState::Maximized), Op::Enter(1, WindowState::Fullscreen)]);
    apply(&mut stack, Op::Leave(1, WindowState::Fullscreen));
    assert_eq!(rect(&stack, 1), SCREEN.into());
    apply(&mut stack, Op::Leave(1, WindowState::Maximized));
    assert_eq!(rect(&stack, 1), Rect::new(300, 300, 400, 200));
}

#[test]
fn a_terminal_is_resized_in_whole_cells() {
    let side = SideLimits { min: 10, max: 0, base: 4, step: 6 };
    let hints = Hints { limits: SizeLimits { width: side, height: side }, ..Hints::default() };
    let change = WindowChange { width: Some(105), height: Some(1), ..WindowChange::default() };
    assert_eq!(rect(&run([open(1), Op::Hint(1, hints), Op::Change(1, change)]), 1).size(), Size::new(100, 10));
}

#[test]
fn a_dialog_and_its_parent_leave_together_and_a_pinned_window_is_everywhere() {
    let ops = [open(1), open(2), open_dialog(3, 2), assign(3, Assignment::On(workspace(2)))];
    let stack = run(ops.clone());
    assert_eq!((order(&stack), stack.focus()), (vec![1], Some(WindowId(1))));
    assert_eq!(order(&run(ops.clone().into_iter().chain([show(2)]))), [3, 2]);
    assert_eq!(order(&run(ops.into_iter().chain([assign(1, Assignment::Pinned), show(2)]))), [3, 2, 1]);
}

#[test]
fn an_app_on_another_workspace_takes_neither_the_screen_nor_the_focus() {
    let stack = run([open(1), show(2), open(2), Op::Activate(1), open_dialog(3, 1)]);
    assert_eq!((order(&stack), stack.focus(), stack.workspace()), (vec![2], Some(WindowId(2)), workspace(2)));
}

#[test]
fn a_title_bar_is_kept_on_the_screen_and_a_maximized_window_lies_beneath_it() {
    let hints = Hints { framed: true, ..Hints::default() };
    let mut stack = run([Op::Open { id: 1, size: Size::new(400, 200), asked: Some(Point::default()), hints }]);
    assert_eq!(rect(&stack, 1), Rect::new(3, 27, 400, 200));
    apply(&mut stack, Op::Enter(1, WindowState::Maximized));
    assert_eq!(rect(&stack, 1), Rect::new(0, 24, 1000, 776));
    apply(&mut stack, Op::Enter(1, WindowState::Fullscreen));
    assert_eq!(rect(&stack, 1), SCREEN.into());
}

#[test]
fn a_window_keeps_the_place_that_its_app_knows_through_a_switch_of_resolution() {
    let switch = |mode| Op::Hint(1, Hints { mode, ..Hints::default() });
    let (size, hints) = (Size::new(400, 200), Hints::default());
    let mut stack = run([Op::Open { id: 1, size, asked: Some(Point::new(10, 20)), hints }]);
    apply(&mut stack, switch(Some(Size::new(500, 320))));
    assert_eq!(rect(&stack, 1), Rect::new(20, 50, 800, 500));
    apply(&mut stack, Op::Screen(Size::new(1500, 640)));
    assert_eq!(rect(&stack, 1), Rect::new(30, 40, 1200, 400));
    apply(&mut stack, switch(None));
    assert_eq!(rect(&stack, 1), Rect::new(10, 20, 400, 200));
}

fn any_size() -> impl Strategy<Value = Size> + Clone {
    let side = prop_oneof![9 => 1..2000u32, 1 => 1..=u32::MAX];
    (side.clone(), side).prop_map(Size::from)
}

fn any_hints() -> impl Strategy<Value = Hints> {
    let side = prop::array::uniform4(-5..600).prop_map(|[min, max, base, step]| SideLimits::new(min, max, base, step));
    (prop::option::of(0..6u32), side, prop::bool::weighted(0.2)).prop_map(|(parent, side, passive)| Hints {
        parent: parent.map(WindowId),
        limits: SizeLimits { width: side, height: side },
        passive,
        framed: parent.is_some_and(|parent| parent % 2 == 0),
        ..Hints::default()
    })
}

fn id() -> impl Strategy<Value = u32> {
    0..6u32
}

fn state() -> impl Strategy<Value = WindowState> {
    use WindowState::{Fullscreen, Maximized, Minimized, Normal};
    prop::sample::select(&[Normal, Maximized, Fullscreen, Minimized])
}

fn offset() -> impl Strategy<Value = i32> {
    prop_oneof![-2000..2000, any::<i32>()]
}

fn any_workspace() -> impl Strategy<Value = Workspace> {
    (1..4u32).prop_map(workspace)
}

fn any_assignment() -> impl Strategy<Value = Assignment> {
    prop_oneof![3 => any_workspace().prop_map(Assignment::On), 1 => Just(Assignment::Pinned)]
}

fn any_change() -> impl Strategy<Value = WindowChange> {
    (maybe(offset()), maybe(offset()), maybe(any::<u32>()), maybe(0..900u32), maybe(state()), maybe(any_assignment()))
        .prop_map(|(x, y, width, height, state, assignment)| WindowChange {
            x,
            y,
            width,
            height,
            state,
            assignment,
            monitor: None,
        })
}

fn any_op() -> impl Strategy<Value = Op> {
    let point = (offset(), offset()).prop_map(|(x, y)| Point::new(x, y));
    prop_oneof![
        1 => id().prop_map(Op::Add),
        4 => (id(), any_size(), maybe(point), any_hints())
            .prop_map(|(id, size, asked, hints)| Op::Open { id, size, asked, hints }),
        1 => id().prop_map(Op::Close),
        1 => id().prop_map(Op::Activate),
        1 => id().prop_map(Op::Raise),
        2 => (id(), any_hints()).prop_map(|(id, hints)| Op::Hint(id, hints)),
        1 => (id(), state()).prop_map(|(id, state)| Op::Enter(id, state)),
        1 => (id(), state()).prop_map(|(id, state)| Op::Leave(id, state)),
        2 => (id(), any_change()).prop_map(|(id, change)| Op::Change(id, change)),
        1 => (id(), any_size()).prop_map(|(id, size)| Op::Resized(id, size)),
        1 => (1..8000u32, 1..5000u32).prop_map(|size| Op::Screen(size.into())),
        3 => history::any_operation().prop_map(Op::User),
        1 => Just(Op::User(Rearrangement::Undo)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_invariants_survive_anything(ops in prop::collection::vec(any_op(), 0..60)) {
        run(ops);
    }

    #[test]
    fn an_activated_window_is_beneath_nothing_but_its_dialogs(ops in prop::collection::vec(any_op(), 0..40)) {
        let stack = run(ops.into_iter().chain([open(0), Op::User(Rearrangement::Focus(WindowId(0)))]));
        prop_assert_eq!(stack.focus(), Some(WindowId(0)));
        let mut above = stack.entries.iter().take_while(|entry| entry.id != WindowId(0));
        prop_assert!(above.all(|entry| stack.descends_from(entry.id, WindowId(0))));
    }
}
