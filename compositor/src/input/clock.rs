//! The time that input events carry.

use crate::display::timestamp;

/// Real time, except that it can jump ahead. It then stands still until real time has caught up.
#[derive(Default)]
pub struct InputClock {
    /// The time that it jumped to, and the real time then.
    jump: Option<(u32, u32)>,
}

impl InputClock {
    /// In milliseconds, which wrap round every 49 days.
    pub fn now(&mut self) -> u32 {
        let real = timestamp();
        self.jump.take_if(|(to, from)| real.wrapping_sub(*from) >= to.wrapping_sub(*from));
        self.jump.map_or(real, |(to, _)| to)
    }

    /// Makes it seem that at least `wait` milliseconds have passed since the time `since`.
    pub fn skip_ahead(&mut self, since: u32, wait: u32) {
        if self.now().wrapping_sub(since) < wait {
            self.jump = Some((since.wrapping_add(wait), timestamp()));
        }
    }
}
