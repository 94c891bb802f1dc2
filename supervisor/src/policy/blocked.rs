//! `block_apps`: programs that the agent must not start, operate or read.

use std::sync::Arc;

use diorama_compositor::{Frame, InputScope, Scene, Window, WindowId, ancestry};
use diorama_geometry::Rect;
use image::{RgbImage, imageops};

use super::{Policy, denied};
use crate::aim::name_of;
use crate::display::Display;
use crate::pattern::Pattern;
use crate::processes::App;
use crate::{Error, Result};

pub(crate) fn blocked_window(window: &Window) -> Error {
    denied(format!("The profile blocks the app of {}.", name_of(window)))
}

impl Policy {
    fn blocker(&self, text: &str) -> Option<&Pattern> {
        self.profiles.iter().flat_map(|profile| &profile.block_apps).find(|pattern| pattern.matches(text))
    }

    /// Whether every pattern that blocks apps for `other` does so here too.
    pub fn blocks_all_of(&self, other: &Self) -> bool {
        let own: Vec<_> = self.profiles.iter().flat_map(|profile| &profile.block_apps).map(Pattern::as_str).collect();
        other.profiles.iter().flat_map(|profile| &profile.block_apps).all(|pattern| own.contains(&pattern.as_str()))
    }

    pub fn allow_command(&self, app: &str, args: &[String]) -> Result<()> {
        let program = app.rsplit('/').next().unwrap_or(app);
        match self.blocker(program).or_else(|| self.blocker(&[&[app.to_owned()], args].concat().join(" "))) {
            Some(pattern) => Err(denied(format!("The profile blocks programs that match {pattern}."))),
            None => Ok(()),
        }
    }

    /// Nothing for a blocked app, which somebody under another profile has started.
    pub fn output(&self, display: &Display, app: &App) -> String {
        let words = shell_words::split(&app.command).unwrap_or_default();
        match words.split_first().map(|(program, args)| self.allow_command(program, args)) {
            Some(Err(_)) => String::new(),
            _ => display.processes.output(app.id),
        }
    }

    /// A dialog is blocked with the window that it belongs to.
    pub fn blocks(&self, display: &Display, scene: &Scene, window: &Window) -> bool {
        ancestry(&scene.windows, window).any(|window| self.matches_window(display, window))
    }

    fn matches_window(&self, display: &Display, window: &Window) -> bool {
        let command = display.app_of(window).map(|app| app.command);
        [&window.title, &window.app_id].into_iter().chain(&command).any(|text| self.blocker(text).is_some())
    }

    pub fn allow_window(&self, display: &Display, scene: &Scene, window: &Window) -> Result<()> {
        if self.blocks(display, scene, window) { Err(blocked_window(window)) } else { Ok(()) }
    }

    /// What the compositor checks each input event against. `window` is the one that the caller named.
    pub fn input_scope(&self, display: &Arc<Display>, window: Option<WindowId>) -> InputScope {
        let (policy, display) = (self.clone(), display.clone());
        InputScope {
            window,
            // The built-in list names whole programs, which no other app opens as a dialog of its own.
            single_keys: self.profiles.iter().any(|profile| profile.has_own_block_list()),
            blocked: Some(Arc::new(move |window| policy.matches_window(&display, window))),
        }
    }

    /// The frame with whatever shows of blocked windows painted black.
    pub fn blank(&self, display: &Display, frame: Frame) -> Frame {
        let Frame { image, scene } = frame;
        let blocked = scene.windows.iter().filter(|window| self.blocks(display, &scene, window));
        let blocked: Vec<WindowId> = blocked.map(|window| window.id).collect();
        if blocked.is_empty() {
            return Frame { image, scene };
        }
        let mut blanked = RgbImage::clone(&image);
        for layer in scene.layers.iter().rev() {
            let Some(rect) = layer.rect.intersection(Rect::from(scene.size)) else { continue };
            let pixels = match layer.window {
                Some(window) if blocked.contains(&window) => RgbImage::new(rect.width, rect.height),
                _ => diorama_vision::crop(&image, rect),
            };
            imageops::replace(&mut blanked, &pixels, rect.x.into(), rect.y.into());
        }
        Frame { image: Arc::new(blanked), scene }
    }
}
