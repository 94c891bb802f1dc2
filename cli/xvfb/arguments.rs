//! Xvfb's arguments, as arguments of `display_open` and options for the X server.

use std::collections::BTreeMap;
use std::os::fd::RawFd;
use std::path::PathBuf;

use diorama_compositor::{X11Access, XServerOptions};
use diorama_supervisor::{Code, Error, MAX_SIDE, MIN_SIDE, Object, Result};

use super::auth;
use super::flags::{Flag, Handling, NO_NETWORK};

const XVFB_SIZE: (u32, u32) = (1280, 1024);
const MAX_SCREENS: u32 = 16;
/// Xwayland or our window manager cannot work without these.
const NEEDED_EXTENSIONS: [&str; 8] =
    ["COMPOSITE", "DAMAGE", "GENERIC EVENT EXTENSION", "RANDR", "RECORD", "RENDER", "X-RESOURCE", "XFIXES"];
/// These are on unless they are switched off.
const OPTIONAL_EXTENSIONS: [&str; 6] = ["DOUBLE-BUFFER", "MIT-SCREEN-SAVER", "MIT-SHM", "XINERAMA", "XTEST", "XVIDEO"];
/// Xvfb takes these names, and offers no such extension.
const INERT_EXTENSIONS: [&str; 3] = ["DPMS", "SELINUX", "XVIDEO-MOTIONCOMPENSATION"];

#[derive(Debug, Default)]
pub struct ServerArguments {
    /// For `display_open`.
    pub display: Object,
    pub options: XServerOptions,
    pub auth_file: Option<PathBuf>,
    pub display_fd: Option<RawFd>,
    pub stops_when_ready: bool,
    pub wants_help: bool,
    /// What `-listen local` or `-nolisten local` said.
    abstract_socket: Option<bool>,
    xinerama: bool,
    /// By number, each screen's argument and size.
    screens: BTreeMap<u32, (String, (u32, u32))>,
    /// Each argument that is not honoured, with what happens instead.
    differences: Vec<String>,
}

impl ServerArguments {
    pub fn parse(mut words: &[String]) -> Result<Self> {
        let mut server = Self::default();
        while let Some((word, rest)) = words.split_first().filter(|(word, _)| *word != "-I" && !server.wants_help) {
            if let Some(display) = word.strip_prefix(':') {
                let number = display.split('.').next().and_then(|number| number.parse().ok());
                let number = number.filter(|&number| i32::try_from(number).is_ok());
                server.options.number = Some(number.ok_or_else(|| wrong(word, "write a display like :99"))?);
                words = rest;
                continue;
            }
            let flag = Flag::named(word).ok_or_else(|| {
                Code::InvalidArgument
                    .because(format!("Unrecognized option: `{word}`. `diorama xvfb -help` lists Xvfb's."))
            })?;
            let count = flag.count_values(rest).ok_or_else(|| wrong(word, &format!("write `{}`", flag.usage)))?;
            let (argument, later) = words.split_at(1 + count);
            match flag.handling {
                Handling::PassOn => server.options.arguments.extend_from_slice(argument),
                Handling::AlreadySo => {}
                Handling::Differs(instead) => server.differs(&argument.join(" "), instead),
                Handling::Special(_) => server.apply(&argument.iter().map(String::as_str).collect::<Vec<_>>())?,
            }
            words = later;
        }
        server.arrange_screens();
        server.options.abstract_socket = server.abstract_socket == Some(true);
        if let Some(file) = &server.auth_file {
            let unreadable = |error| wrong(&format!("-auth {}", file.display()), &format!("{error}"));
            server.options.cookies = auth::entries(file).map_err(unreadable)?.concat();
        }
        Ok(server)
    }

    fn apply(&mut self, argument: &[&str]) -> Result<()> {
        let whole = argument.join(" ");
        match *argument {
            ["-screen", screen, geometry] => self.screen(&whole, screen, geometry)?,
            ["-displayfd", fd] => self.display_fd = Some(fd.parse().map_err(|_| wrong(&whole, "that is no number"))?),
            ["-auth", file] => self.auth_file = Some(file.into()),
            ["-ac"] => self.options.access = X11Access::Anyone,
            [switch @ ("-listen" | "-nolisten"), "local"] => self.abstract_socket = Some(switch == "-listen"),
            ["-listen", transport] if transport != "unix" => self.differs(&whole, NO_NETWORK),
            ["-nolisten", "unix"] => self.differs(&whole, "the socket file is made anyway"),
            [switch @ ("+extension" | "-extension"), name] => self.extension(switch, name),
            ["-br" | "-wr" | "-retro"] => {
                self.options.keeps_background = true;
                self.options.arguments.push(whole);
            }
            ["-cc", class] if class != "4" => self.differs(&whole, "the root window is TrueColor"),
            [switch @ ("+xinerama" | "-xinerama")] => self.xinerama = switch == "+xinerama",
            ["-sigstop"] => self.stops_when_ready = true,
            ["-help"] => self.wants_help = true,
            _ => {}
        }
        Ok(())
    }

    fn screen(&mut self, whole: &str, screen: &str, geometry: &str) -> Result<()> {
        let screen = leading_number(screen).filter(|&screen| screen < MAX_SCREENS);
        let screen = screen.ok_or_else(|| wrong(whole, "screens are numbered from 0 to 15"))?;
        let numbers: Vec<_> = geometry.splitn(3, 'x').map(leading_number).collect();
        let (width, height, depth) = match numbers[..] {
            [Some(width @ 1..), Some(height @ 1..)] => (width, height, 24),
            [Some(width @ 1..), Some(height @ 1..), Some(depth @ (8 | 15 | 16 | 24 | 30 | 32))] => {
                (width, height, depth)
            }
            _ => return Err(wrong(whole, "write it like 1920x1080x24, with a depth of 8, 15, 16, 24 or 30")),
        };
        let size = (width.clamp(MIN_SIDE, MAX_SIDE), height.clamp(MIN_SIDE, MAX_SIDE));
        if size != (width, height) {
            self.differs(whole, &format!("the size is {}x{}", size.0, size.1));
        }
        // Those who write 32 mean the bits that a pixel of depth 24 takes.
        if ![24, 32].contains(&depth) {
            self.differs(whole, "the depth is 24");
        }
        self.screens.insert(screen, (whole.to_owned(), size));
        Ok(())
    }

    /// Xwayland has one screen. That can be several monitors, which is what clients see of screens under Xinerama.
    fn arrange_screens(&mut self) {
        let mut screens = std::mem::take(&mut self.screens);
        let count = screens.keys().last().map_or(0, |last| last + 1);
        if self.xinerama && count > 1 {
            let sizes = (0..count).map(|number| screens.get(&number).map_or(XVFB_SIZE, |screen| screen.1));
            self.display.insert("monitors".into(), sizes.map(|(width, height)| format!("{width}x{height}")).collect());
            return;
        }
        if let Some((_, (width, height))) = screens.remove(&0) {
            self.display.extend([("width".into(), width.into()), ("height".into(), height.into())]);
        }
        for (argument, _) in screens.into_values() {
            self.differs(&argument, "there is only screen 0, though +xinerama makes monitors of the others");
        }
    }

    fn extension(&mut self, switch: &str, name: &str) {
        let (known, is_on) = (name.to_uppercase(), switch == "+extension");
        let is_among = |names: &[&str]| names.contains(&known.as_str());
        if known == "GLX" {
            self.display.insert("opengl".into(), is_on.into());
        } else if is_among(&OPTIONAL_EXTENSIONS) {
            self.options.arguments.extend([switch.to_owned(), name.to_owned()]);
        } else if is_among(&NEEDED_EXTENSIONS) && !is_on {
            self.differs(&format!("{switch} {name}"), "the display needs it, so it stays on");
        } else if is_on && !is_among(&NEEDED_EXTENSIONS) && !is_among(&INERT_EXTENSIONS) {
            self.differs(&format!("{switch} {name}"), "that extension cannot be switched on");
        }
    }

    /// The size, background and sockets that Xvfb has where its arguments name none.
    pub fn add_xvfbs_defaults(&mut self) {
        self.options.keeps_background = true;
        self.options.abstract_socket = self.abstract_socket != Some(false);
        if !self.display.contains_key("monitors") {
            self.display.entry("width").or_insert(XVFB_SIZE.0.into());
            self.display.entry("height").or_insert(XVFB_SIZE.1.into());
        }
    }

    pub fn differs(&mut self, argument: &str, instead: &str) {
        self.differences.push(format!("`{argument}`: {instead}"));
    }

    /// One line on all that is not honoured, if there is anything.
    pub fn differences(&self) -> Option<String> {
        (!self.differences.is_empty()).then(|| format!("diorama: unlike Xvfb: {}", self.differences.join("; ")))
    }
}

/// Xvfb reads numbers as C does, so widely copied lines such as `-screen 0, 1024x768x24+32` work.
fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn wrong(argument: &str, advice: &str) -> Error {
    Code::InvalidArgument.because(format!("Xvfb's argument `{argument}` is wrong: {advice}."))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse(line: &str) -> Result<ServerArguments> {
        ServerArguments::parse(&line.split_whitespace().map(str::to_owned).collect::<Vec<_>>())
    }

    #[test]
    fn optional_values_end_at_the_next_flag() {
        let server = parse("+accessx 1 2 c 50 -pixdepths 3 27 :5 -multicast ff02::1 2 v -I -nonsense").unwrap();
        assert_eq!(server.options.arguments, ["+accessx", "1", "2", "c", "50", "v"]);
        assert_eq!(server.options.number, Some(5));
        let line = server.differences().unwrap();
        assert!(line.contains("`-pixdepths 3 27`") && line.contains("`-multicast ff02::1 2`"), "{line}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_line_is_read_or_refused(line in "((-screen|0|[+-]extension|-nolisten|-dpi|:?[0-9x]{0,24}|.{0,4}) ){0,6}") {
            prop_assert!(parse(&line).err().is_none_or(|error| error.code == Code::InvalidArgument));
        }
    }
}
