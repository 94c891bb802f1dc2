//! xvfb-run's flags, as arguments of `display_open`.

use std::path::PathBuf;

use diorama_supervisor::{Code, Error, Object, Result};

/// Xwayland always has these, so `+extension` with one of them has no effect.
const EXTENSIONS: [&str; 12] = [
    "COMPOSITE",
    "DAMAGE",
    "DOUBLE-BUFFER",
    "MIT-SHM",
    "RANDR",
    "RECORD",
    "RENDER",
    "X-RESOURCE",
    "XFIXES",
    "XINERAMA",
    "XTEST",
    "XVIDEO",
];

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "As xvfb-run")]
pub struct Flags {
    /// Take any free display number, which is the default
    #[arg(short = 'a', long, visible_short_alias = 'd', visible_alias = "auto-display")]
    auto_servernum: bool,
    /// Take this display number, unless -a is given too
    #[arg(short = 'n', long, value_name = "NUM")]
    server_num: Option<u32>,
    /// Xvfb's arguments, such as "-screen 0 1920x1080x24"
    #[arg(short = 's', long, value_name = "ARGS", allow_hyphen_values = true)]
    server_args: Option<String>,
    /// Add Diorama's own errors to this file
    #[arg(short = 'e', long, value_name = "FILE")]
    pub error_file: Option<PathBuf>,
    /// Keep the X cookie in this file while the command runs
    #[arg(short = 'f', long, value_name = "FILE")]
    pub auth_file: Option<PathBuf>,
    /// Has no effect: the command starts as soon as the display is ready
    #[arg(short = 'w', long, value_name = "SECONDS")]
    wait: Option<String>,
    #[arg(short = 'p', long, hide = true)]
    xauth_protocol: Option<String>,
    #[arg(short = 'l', long, hide = true)]
    listen_tcp: bool,
}

impl Flags {
    pub fn display_arguments(&self) -> Result<Object> {
        if self.listen_tcp {
            return Err(refusal("-l (--listen-tcp)", "a display listens on no network port"));
        }
        if self.xauth_protocol.as_deref().is_some_and(|name| ![".", "MIT-MAGIC-COOKIE-1"].contains(&name)) {
            return Err(refusal("-p (--xauth-protocol)", "the only protocol is MIT-MAGIC-COOKIE-1"));
        }
        let mut arguments = server_arguments(self.server_args.as_deref().unwrap_or_default())?;
        if let Some(number) = self.server_num.filter(|_| !self.auto_servernum) {
            arguments.insert("x11_number".into(), number.into());
        }
        Ok(arguments)
    }
}

/// Reads Xvfb's own arguments, which xvfb-run splits at white space and nothing else.
fn server_arguments(line: &str) -> Result<Object> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let mut arguments = Object::new();
    let mut rest = words.as_slice();
    loop {
        rest = match rest {
            [] => return Ok(arguments),
            // Xvfb ignores the comma, which widely copied examples have.
            ["-screen", "0" | "0,", geometry, rest @ ..] => {
                let (width, height) = screen_size(geometry)?;
                arguments.extend([("width".into(), width.into()), ("height".into(), height.into())]);
                rest
            }
            [switch @ ("+extension" | "-extension"), name, rest @ ..] if name.eq_ignore_ascii_case("GLX") => {
                arguments.insert("opengl".into(), (*switch == "+extension").into());
                rest
            }
            ["+extension", name, rest @ ..] if EXTENSIONS.contains(&name.to_uppercase().as_str()) => rest,
            // `-ac` is there to let the command in, and the command has the cookie.
            ["-ac" | "-noreset" | "+render" | "-nocursor" | "-br" | "-shmem", rest @ ..] => rest,
            ["-nolisten", _, rest @ ..] | ["-dpi", "96", rest @ ..] => rest,
            [option, values @ ..] => {
                let values = values.iter().take_while(|word| !word.starts_with(['-', '+']));
                let whole = [option].into_iter().chain(values).copied().collect::<Vec<_>>().join(" ");
                return Err(refusal(
                    &whole,
                    "a display has one screen, 0, at 96 dpi, and takes no other options of Xvfb",
                ));
            }
        };
    }
}

fn screen_size(geometry: &str) -> Result<(u32, u32)> {
    let refuse = |reason| refusal(&format!("-screen 0 {geometry}"), reason);
    let mut parts = geometry.splitn(3, 'x');
    let mut side =
        || parts.next().and_then(|side| side.parse().ok()).ok_or_else(|| refuse("write it like 1920x1080x24"));
    let size = (side()?, side()?);
    match parts.next() {
        None | Some("24" | "32" | "24+32") => Ok(size),
        Some(_) => Err(refuse("the only depth is 24")),
    }
}

fn refusal(what: &str, reason: &str) -> Error {
    Code::InvalidArgument.because(format!("`diorama run` cannot honour `{what}`: {reason}."))
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use proptest::prelude::*;
    use proptest::sample::{select, subsequence};
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        run: super::super::Args,
    }

    /// The arguments for `display_open`, and the command.
    fn read(words: &[String]) -> Result<(Value, Vec<String>)> {
        let Line { run } = Line::try_parse_from(["run".to_owned()].iter().chain(words)).unwrap();
        let command = run.command.into_iter().map(|word| word.into_string().unwrap()).collect();
        Ok((run.xvfb.display_arguments()?.into(), command))
    }

    /// The ways in which getopt takes an option with a value.
    fn spellings(short: char, long: &str, value: &str) -> impl Strategy<Value = Vec<String>> + use<> {
        select(vec![
            vec![format!("-{short}"), value.to_owned()],
            vec![format!("-{short}{value}")],
            vec![format!("--{long}"), value.to_owned()],
            vec![format!("--{long}={value}")],
        ])
    }

    /// Xvfb's arguments for a size, among harmless ones, in any order.
    fn server_line(width: u32, height: u32) -> impl Strategy<Value = String> {
        let harmless = vec!["-ac", "-nolisten tcp", "-noreset", "+extension RANDR", "+render", "-dpi 96"];
        let options = (subsequence(harmless, 0..=6), select(vec!["0", "0,"]), select(vec!["", "x24", "x32"])).prop_map(
            move |(others, screen, depth)| {
                others
                    .into_iter()
                    .map(str::to_owned)
                    .chain([format!("-screen {screen} {width}x{height}{depth}")])
                    .collect::<Vec<_>>()
            },
        );
        (options.prop_shuffle(), "[ \t\n]{1,3}").prop_map(|(options, space)| options.join(&space))
    }

    fn flags_and_meaning() -> impl Strategy<Value = (Vec<String>, Value)> {
        (64..8192u32, 64..8192u32, 0..9999u32, any::<bool>()).prop_flat_map(|(width, height, number, automatic)| {
            let mut meaning = json!({"width": width, "height": height});
            let mut options = vec![
                server_line(width, height).prop_flat_map(|line| spellings('s', "server-args", &line)).boxed(),
                spellings('n', "server-num", &number.to_string()).boxed(),
                spellings('w', "wait", "3").boxed(),
                spellings('e', "error-file", "/dev/stdout").boxed(),
            ];
            if automatic {
                let switches = select(vec!["-a", "-d", "--auto-servernum", "--auto-display"]);
                options.push(switches.prop_map(|switch| vec![switch.to_owned()]).boxed());
            } else {
                meaning["x11_number"] = number.into();
            }
            options.prop_shuffle().prop_map(move |options| (options.concat(), meaning.clone()))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_spelling_means_the_same_and_leaves_the_command_alone(
            (flags, meaning) in flags_and_meaning(),
            separator in subsequence(vec!["--".to_owned()], 0..=1),
            arguments in prop::collection::vec("-a|-s|--|--help|-n5|.{0,8}", 0..5),
        ) {
            let command = [vec!["make".to_owned()], arguments].concat();
            prop_assert_eq!(read(&[flags, separator, command.clone()].concat()).unwrap(), (meaning, command));
        }

        #[test]
        fn a_server_option_that_is_not_honoured_is_refused_by_name(
            known in server_line(800, 600),
            other in "-fbdir /tmp|-dpi 144|-screen 1 64x64x24|-screen 0 64x64x8|-screen 0 64|-extension RANDR|-q[a-z]{1,8}",
        ) {
            let message = server_arguments(&format!("{known} {other} -ac")).unwrap_err().message;
            prop_assert!(message.contains(&format!("`{other}`")), "{}", message);
        }

        #[test]
        fn any_line_is_read_or_refused(line in "((-screen|0|[+-]extension|-nolisten|-dpi|[0-9x]{0,24}|.{0,4}) ){0,6}") {
            prop_assert!(server_arguments(&line).err().is_none_or(|error| error.code == Code::InvalidArgument));
        }
    }
}
