//! Restore and undo return to the state before.

use super::super::history::MAX_STEPS;
use super::*;
use crate::{Arrangement, States, WindowPlacement};

fn undo() -> Op {
    Op::User(Rearrangement::Undo)
}

fn move_to(id: u32, x: i32) -> Op {
    Op::User(Rearrangement::Change(WindowId(id), WindowChange { x: Some(x), ..WindowChange::default() }))
}

#[test]
fn undo_leaves_alone_what_has_happened_since() {
    let stack = run([open(1), open(2), move_to(1, 5), Op::Resized(2, Size::new(50, 60)), open(3), undo()]);
    assert_eq!((rect(&stack, 1).x, rect(&stack, 2).size()), (300, Size::new(50, 60)));
    assert_eq!((order(&stack), stack.focus()), (vec![3, 2, 1], Some(WindowId(3))));
}

#[test]
fn undo_passes_over_operations_on_closed_windows_and_those_that_changed_nothing() {
    let stack = run([open(1), open(2), move_to(1, 5), move_to(1, 5), move_to(2, 9), Op::Close(2), undo()]);
    assert_eq!((rect(&stack, 1).x, stack.history.len()), (300, 0));
}

#[test]
fn only_the_latest_operations_are_kept() {
    let moves = (1..=MAX_STEPS as i32 + 7).map(|x| move_to(1, x));
    let stack = run([open(1)].into_iter().chain(moves).chain(vec![undo(); 2 * MAX_STEPS]));
    assert_eq!(rect(&stack, 1).x, 7);
}

#[test]
fn a_restore_covers_newer_windows_but_not_a_newer_dialog() {
    let restore = Op::User(Rearrangement::Restore(run([open(1), open(2)]).arrangement()));
    assert_eq!(order(&run([open(1), open(2), open_dialog(3, 1), open(4), restore])), [2, 3, 1, 4]);
}

#[test]
fn a_restore_onto_a_smaller_screen_keeps_windows_whole() {
    let restore = Op::User(Rearrangement::Restore(run([open(1), move_to(1, 600)]).arrangement()));
    assert_eq!(rect(&run([Op::Screen(Size::new(640, 480)), open(1), restore]), 1), Rect::new(240, 280, 400, 200));
}

/// Any arrangement that a file could hold, whichever windows are open.
fn any_arrangement() -> impl Strategy<Value = Arrangement> {
    let states =
        any::<[bool; 3]>().prop_map(|[maximized, fullscreen, minimized]| States { maximized, fullscreen, minimized });
    let placements = prop::collection::vec((offset(), offset(), any_size(), states, any_assignment()), 0..6);
    let ids = Just((0..6).map(WindowId).collect::<Vec<_>>()).prop_shuffle();
    let screen = prop_oneof![Just(SCREEN), any_size()];
    (screen, any_workspace(), maybe(id()), ids, placements).prop_map(|(screen, workspace, focus, ids, placements)| {
        let placement = |(id, (x, y, size, states, assignment))| WindowPlacement {
            id,
            rect: Rect::at(Point::new(x, y), size),
            states,
            assignment,
        };
        let windows = ids.into_iter().zip(placements).map(placement).collect();
        Arrangement { screen, workspace, focus: focus.map(WindowId), windows }
    })
}

pub(super) fn any_operation() -> impl Strategy<Value = Rearrangement> {
    prop_oneof![
        2 => id().prop_map(|id| Rearrangement::Focus(WindowId(id))),
        4 => (id(), any_change()).prop_map(|(id, change)| Rearrangement::Change(WindowId(id), change)),
        1 => any_workspace().prop_map(Rearrangement::Show),
        1 => any_arrangement().prop_map(Rearrangement::Restore),
    ]
}

/// A stack after arbitrary operations. The user can name only windows that have painted, so all of them have.
fn any_stack() -> impl Strategy<Value = Stack> {
    prop::collection::vec(any_op(), 0..50).prop_map(|ops| {
        let mut stack = run(ops);
        (0..6).for_each(|id| stack.reveal(WindowId(id)));
        stack.history.clear();
        stack
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]

    #[test]
    fn undo_retraces_every_operation(mut stack in any_stack(), operations in prop::collection::vec(any_operation(), 0..20)) {
        let mut trail = vec![stack.clone()];
        for operation in &operations {
            stack.rearrange(operation);
            assert_invariants(&stack);
            trail.push(stack.clone());
        }
        trail.dedup();
        trail.pop();
        while let Some(earlier) = trail.pop() {
            apply(&mut stack, undo());
            prop_assert_eq!(&stack, &earlier);
        }
    }

    #[test]
    fn restore_returns_to_what_was_saved_and_undo_to_what_was_there(
        mut stack in any_stack(),
        operations in prop::collection::vec(any_operation(), 0..20),
    ) {
        // A restore respects an app's limits, so the sizes that are saved must respect them too.
        for entry in &mut stack.entries {
            let size = entry.hints.limits.nearest(entry.hints.limits.nearest(entry.floating.size()));
            entry.floating = placement::reachable(stack.screen, Rect::at(entry.floating.origin(), size));
        }
        let saved = stack.arrangement();
        operations.iter().for_each(|operation| drop(stack.rearrange(operation)));
        let disturbed = stack.arrangement();

        prop_assert_eq!(&stack.rearrange(&Rearrangement::Restore(saved.clone())).after, &saved);
        if disturbed != saved {
            prop_assert_eq!(stack.rearrange(&Rearrangement::Undo).after, disturbed);
        }
    }
}
