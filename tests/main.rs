//! The built binary against real programs.

// So that clippy takes the fixtures for test code too.
#![cfg(test)]

mod bad_input;
mod batch;
mod capture;
mod cli;
mod controls;
mod core_tools;
mod crashes;
mod desktop;
mod examples;
mod expect;
mod expect_files;
mod faults;
mod guards;
mod harness;
mod hostile;
mod install;
mod installers;
mod languages;
mod layers;
mod layouts;
mod locating;
mod locating_by_pixels;
mod mcp;
mod processes;
mod profiles;
mod registry;
mod released_files;
mod report;
mod requests;
mod rules;
mod run;
mod sandbox;
mod scenarios;
mod settling;
mod suites;
mod toolkits;
mod trace;
mod viewer;
mod web;
mod x11;
