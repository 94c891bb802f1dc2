//! The app's own answer to what lies at a point.

use diorama_geometry::Point;
use diorama_toolkit::Quirks;

use super::session::{MAX_DEPTH, Object, Session};
use super::transform::Transform;

/// A window or a web page whose hit test can be trusted.
#[derive(Clone)]
pub(super) struct HitRoot {
    pub object: Object,
    pub transform: Transform,
    pub quirks: Quirks,
}

impl HitRoot {
    /// What is at the point, and then its ancestors below the root.
    pub async fn test(&self, session: &Session, point: Point) -> Option<Vec<Object>> {
        let point = self.transform.to_app(point);
        let mut deepest = session.object_at(&self.object, point, self.quirks).await?;
        for _ in 0..MAX_DEPTH {
            match session.object_at(&deepest, point, self.quirks).await {
                Some(inner) if inner != deepest => deepest = inner,
                _ => break,
            }
        }
        session.ancestry(deepest, &self.object, MAX_DEPTH).await
    }

    /// Starts a test ahead of [`Self::test`]. Chromium answers at once from an earlier test or from rects, and only then
    /// runs the real one in the page.
    pub async fn request(&self, session: &Session, point: Point) {
        session.object_at(&self.object, self.transform.to_app(point), self.quirks).await;
    }
}
