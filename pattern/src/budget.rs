//! The limit on all the regexes of one request.
//!
//! The count is thread-local because regexes are made inside `Deserialize` implementations, which take no context.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::Error;

const MAX_REQUEST_BYTES: usize = 64 << 20;

#[derive(Default)]
struct Budget {
    /// The estimated size of each distinct regex so far.
    sizes: HashMap<String, usize>,
    total: usize,
    is_exceeded: bool,
}

thread_local! {
    static BUDGET: RefCell<Option<Budget>> = const { RefCell::new(None) };
}

/// Ends the budget when dropped, so also on a panic.
struct BudgetGuard;

impl Drop for BudgetGuard {
    fn drop(&mut self) {
        BUDGET.set(None);
    }
}

/// Counts the regexes that `read` makes as those of one request; a nested call shares the count.
/// Also returns whether a regex was refused for a limit, which serde's errors do not preserve.
pub fn with_budget<T>(read: impl FnOnce() -> T) -> (T, bool) {
    let _guard = BUDGET.with_borrow(Option::is_none).then(|| {
        BUDGET.set(Some(Budget::default()));
        BudgetGuard
    });
    (read(), BUDGET.with_borrow(|budget| budget.as_ref().is_some_and(|budget| budget.is_exceeded)))
}

/// The size that `check` gives for a regex, added to the current budget if there is one.
pub(crate) fn charge(source: &str, check: fn(&str) -> Result<usize, Error>) -> Result<usize, Error> {
    BUDGET.with_borrow_mut(|budget| {
        let Some(budget) = budget else { return check(source) };
        if let Some(size) = budget.sizes.get(source) {
            return Ok(*size);
        }
        let size = check(source).and_then(|size| budget.add(source, size));
        budget.is_exceeded |= matches!(size, Err(Error::Limit(_)));
        size
    })
}

impl Budget {
    fn add(&mut self, source: &str, size: usize) -> Result<usize, Error> {
        self.total += size;
        if self.total > MAX_REQUEST_BYTES {
            return Err(Error::Limit(format!(
                "The regexes of one request or profile may compile to at most {} MiB together. Use fewer or smaller ones",
                MAX_REQUEST_BYTES >> 20
            )));
        }
        self.sizes.insert(source.to_owned(), size);
        Ok(size)
    }
}
