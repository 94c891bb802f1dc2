//! Spreading a movement of the pointer over time.

use std::time::Duration;

use diorama_geometry::Point;
use tokio::time::{Instant, sleep_until};

use crate::display::Hand;
use crate::{Code, Result};

/// About the rate at which a real mouse reports.
const STEP: Duration = Duration::from_millis(8);

/// The steps of a straight movement.
pub(super) struct Glide {
    from: Point,
    to: Point,
    started: Instant,
    duration: Duration,
    steps: u32,
    taken: u32,
}

impl Glide {
    pub fn new(from: Point, to: Point, duration: Duration, least_steps: u32) -> Self {
        let steps = (duration.div_duration_f32(STEP) as u32).max(least_steps);
        Self { from, to, started: Instant::now(), duration, steps, taken: 0 }
    }

    /// The next point, once its time has come. The last one is exactly the end.
    pub async fn next(&mut self) -> Option<Point> {
        if self.taken == self.steps {
            return None;
        }
        self.taken += 1;
        if !self.duration.is_zero() {
            sleep_until(self.started + self.duration * self.taken / self.steps).await;
        }
        let share = f64::from(self.taken) / f64::from(self.steps);
        let between = |from: i32, to: i32| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as i32;
        Some(Point::new(between(self.from.x, self.to.x), between(self.from.y, self.to.y)))
    }

    /// Moves the pointer through every step, and answers where it ended. It jumps over blocked windows on the way.
    pub async fn follow(mut self, hand: &Hand<'_>) -> Result<Point> {
        let mut reached = self.from;
        while let Some(point) = self.next().await {
            match hand.move_to(point).await {
                Err(error) if error.code == Code::Denied && point != self.to => {}
                moved => reached = moved?,
            }
        }
        Ok(reached)
    }
}
