//! Spreading a movement of the pointer over time.

use std::time::Duration;

use diorama_error::{Code, Result};
use diorama_geometry::Point;
use tokio::time::{Instant, sleep_until};

use super::InputGuard;

/// About the rate at which a real mouse reports.
const STEP_INTERVAL: Duration = Duration::from_millis(8);

/// The steps of a straight movement.
pub struct Motion {
    from: Point,
    to: Point,
    started: Instant,
    duration: Duration,
    steps: u32,
    taken: u32,
}

impl Motion {
    pub fn new(from: Point, to: Point, duration: Duration, min_steps: u32) -> Self {
        let steps = (duration.div_duration_f32(STEP_INTERVAL) as u32).max(min_steps);
        Self { from, to, started: Instant::now(), duration, steps, taken: 0 }
    }

    /// The next point, once its time has come. The last one is exactly the end.
    async fn next(&mut self) -> Option<Point> {
        if self.taken == self.steps {
            return None;
        }
        self.taken += 1;
        if !self.duration.is_zero() {
            sleep_until(self.started + self.duration * self.taken / self.steps).await;
        }
        let ratio = f64::from(self.taken) / f64::from(self.steps);
        let between = |from: i32, to: i32| (f64::from(from) + (f64::from(to) - f64::from(from)) * ratio).round() as i32;
        Some(Point::new(between(self.from.x, self.to.x), between(self.from.y, self.to.y)))
    }
}

impl InputGuard<'_> {
    /// Moves the pointer through every step, and returns where it ended. It jumps over blocked windows on the way.
    pub async fn move_along(&self, mut motion: Motion) -> Result<Point> {
        let mut reached = motion.from;
        while let Some(point) = motion.next().await {
            match self.move_to(point).await {
                Err(error) if error.code == Code::Denied && point != motion.to => {}
                moved => reached = moved?,
            }
        }
        Ok(reached)
    }

    /// Sends relative motion, which also reaches an app that has locked the pointer.
    pub async fn move_by(&self, offset: Point, duration: Duration) -> Result<Point> {
        let (mut moved, mut reached) = Default::default();
        let mut motion = Motion::new(moved, offset, duration, 1);
        while let Some(next) = motion.next().await {
            let step = self.display.compositor.move_pointer_by(next.x - moved.x, next.y - moved.y, self.scope.clone());
            (moved, reached) = (next, self.display.request(step).await?);
        }
        Ok(reached)
    }
}
