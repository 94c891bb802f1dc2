//! `diorama man`: the man pages, made from the same definitions as `--help`.

use std::fs;
use std::path::PathBuf;

use clap_mangen::Man;
use diorama_supervisor::{Code, OrFail, Result};

use crate::print;

#[derive(clap::Args)]
pub struct Args {
    /// Write it into this folder instead, together with a page for each command
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

pub fn run(args: Args, command_line: clap::Command) -> Result<()> {
    if let Some(folder) = args.into {
        let written = fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command_line, &folder));
        return written.or_fail(Code::InvalidArgument, format_args!("Cannot write into {}", folder.display()));
    }
    let mut page = Vec::new();
    let rendered = Man::new(command_line.disable_help_subcommand(true)).render(&mut page);
    rendered.or_fail(Code::Internal, "Cannot make the man page")?;
    print::try_out(String::from_utf8_lossy(&page))
}
