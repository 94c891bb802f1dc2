//! xvfb-run's flags.

use std::path::PathBuf;

use diorama_supervisor::{Code, Result};

use crate::xvfb::arguments::ServerArguments;

/// The number that xvfb-run takes unless it is told otherwise.
const XVFB_RUN_NUMBER: u32 = 99;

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
    /// Set when called through a link, which has xvfb-run's defaults and exit status
    #[arg(long, hide = true)]
    pub as_xvfb_run: bool,
}

impl Flags {
    pub fn server_arguments(&self) -> Result<ServerArguments> {
        // xvfb-run splits them at white space and nothing else.
        let words = self.server_args.as_deref().unwrap_or_default().split_whitespace();
        let mut server = ServerArguments::parse(&words.map(str::to_owned).collect::<Vec<_>>())?;
        if server.wants_help {
            return Err(Code::InvalidArgument.because("`-help` starts no display. Run `diorama xvfb -help`."));
        }
        if server.stops_when_ready {
            server.differs("-sigstop", "the command starts when the display is ready");
        }
        if self.listen_tcp {
            server.differs("--listen-tcp", crate::xvfb::NO_NETWORK);
        }
        if let Some(name) = self.xauth_protocol.as_deref().filter(|name| ![".", "MIT-MAGIC-COOKIE-1"].contains(name)) {
            server.differs(&format!("--xauth-protocol {name}"), "the protocol is MIT-MAGIC-COOKIE-1");
        }
        if self.as_xvfb_run {
            server.add_xvfbs_defaults();
        }
        let number = self.server_num.or(server.options.number).or(self.as_xvfb_run.then_some(XVFB_RUN_NUMBER));
        server.options.number = number.filter(|_| !self.auto_servernum);
        Ok(server)
    }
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

    /// The arguments for `display_open` with the display's number, and the command.
    fn read(words: &[String]) -> Result<(Value, Vec<String>)> {
        let Line { run } = Line::try_parse_from(["run".to_owned()].iter().chain(words)).unwrap();
        let command = run.command.into_iter().map(|word| word.into_string().unwrap()).collect();
        let ServerArguments { mut display, options, .. } = run.xvfb.server_arguments()?;
        display.extend(options.number.map(|number| ("number".to_owned(), number.into())));
        Ok((display.into(), command))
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
                meaning["number"] = number.into();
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
    }
}
