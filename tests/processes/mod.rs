//! A display's processes: what they start with, how they are followed, and that none outlives it.

mod apps;
mod doctor;
mod environment;
mod lifetime;
mod wine;
mod wine_template;
