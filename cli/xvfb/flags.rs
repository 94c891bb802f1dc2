//! Every flag of Xvfb's `-help` and of the man pages Xvfb(1) and Xserver(1), and what becomes of it here.

use Handling::{AlreadySo, Differs, PassOn, Special};

#[derive(Clone, Copy)]
pub enum Handling {
    /// Xwayland shares this flag with Xvfb.
    PassOn,
    /// It asks for what a display does anyway, or does nothing in Xvfb either.
    AlreadySo,
    /// It is not honoured, and this is what happens instead.
    Differs(&'static str),
    /// The parser has code for it, which does this.
    Special(&'static str),
}

pub const NO_NETWORK: &str = "the display listens on no network port";

/// Each flag with its values. Those in brackets are optional, and may be several.
#[rustfmt::skip]
const FLAGS: &[(Handling, &[&str])] = &[
    (Special("the size of screen 0; the depth is 24"), &["-screen N WxHxD"]),
    (Special("with it, screens become monitors side by side"), &["+xinerama", "-xinerama"]),
    (Special("write the display's number there when it is ready"), &["-displayfd FD"]),
    (Special("admit the cookies in this file"), &["-auth FILE"]),
    (Special("admit every user of this machine"), &["-ac"]),
    (Special("switch the abstract socket, `local`, on or off"), &["-listen TRANSPORT", "-nolisten TRANSPORT"]),
    (Special("switch an extension on or off"), &["+extension NAME", "-extension NAME"]),
    (Special("a black, white or stippled background"), &["-br", "-wr", "-retro"]),
    (Special("the only class is 4, TrueColor"), &["-cc CLASS"]),
    (Special("stop with SIGSTOP when ready"), &["-sigstop"]),
    (Special("ignore the remaining arguments"), &["-I"]),
    (Special("print this list"), &["-help"]),
    (PassOn, &[
        "-a N", "+accessx [N]", "-background none", "+bs", "-bs", "-c", "c VOLUME", "-core",
        "-deferglyphs WHICH", "-dpi N", "-dumbSched", "-f VOLUME", "-fakescreenfps N", "-fp PATH", "+iglx", "-iglx",
        "-ld KB", "-lf N", "-ls KB", "-maxbigreqsize MB", "-maxclients N", "-nocursor", "-p MINUTES",
        "-s MINUTES", "-schedInterval MS", "-schedMax MS", "-t N", "-tst", "v", "-v",
    ]),
    (AlreadySo, &[
        "-accessx [N]", "dpms", "-dpms", "-noreset", "-nopn", "-pn", "r", "+render", "-seat NAME", "-su", "ttyXX",
        "-x EXTENSION",
    ]),
    (Differs("connections are not logged"), &["-audit LEVEL"]),
    (Differs("the framebuffer is not shared, so use `diorama screenshot` or `xwd -root`"), &["-fbdir FOLDER", "-shmem"]),
    (Differs("the pixel formats and line drawing are fixed"), &[
        "-blackpixel N", "-linebias N", "-pixdepths [N]", "-whitepixel N",
    ]),
    (Differs("RENDER stays on, in true colour"), &["-render [POLICY]"]),
    (Differs("the display's keyboard sets the layout and key repeat"), &[
        "-ardelay MS", "-arinterval MS", "-r", "-xkbdir FOLDER", "-xkbmap FILE",
    ]),
    (Differs("only some versions of Xwayland have that switch, so its default stays"), &[
        "+byteswappedclients", "-byteswappedclients",
    ]),
    (Differs("the lock file is made anyway"), &["-nolock"]),
    (Differs("the display neither resets nor ends when its last client leaves"), &["-reset", "-terminate [N]"]),
    (Differs("there is no XDMCP"), &[
        "-broadcast", "-class NAME", "-cookie BITS", "-displayID ID", "-from ADDRESS", "-indirect HOST",
        "-multicast [ADDRESS]", "-once", "-port N", "-query HOST",
    ]),
];

pub struct Flag {
    pub handling: Handling,
    /// The name, and a placeholder for each value.
    pub usage: &'static str,
}

impl Flag {
    pub fn all() -> impl Iterator<Item = Self> {
        FLAGS.iter().flat_map(|&(handling, usages)| usages.iter().map(move |&usage| Self { handling, usage }))
    }

    pub fn named(word: &str) -> Option<Self> {
        let name = if word.starts_with("tty") { "ttyXX" } else { word };
        Self::all().find(|flag| flag.usage.split(' ').next() == Some(name))
    }

    /// How many of the words after the flag are its values. `None` if there are too few.
    pub fn count_values(&self, following: &[String]) -> Option<usize> {
        let is_value = |word: &&String| match self.usage.ends_with("[N]") {
            true => word.starts_with(|c: char| c.is_ascii_digit()),
            false => !word.starts_with(['-', '+', ':']) && Self::named(word).is_none(),
        };
        if self.usage.ends_with(']') {
            return Some(following.iter().take_while(is_value).count());
        }
        Some(self.usage.matches(' ').count()).filter(|&count| count <= following.len())
    }
}

pub fn help() -> String {
    let line = |Flag { handling, usage }| match handling {
        PassOn => format!("\n{usage:<22} as in Xvfb"),
        AlreadySo => format!("\n{usage:<22} no effect"),
        Differs(instead) => format!("\n{usage:<22} accepted, but {instead}"),
        Special(effect) => format!("\n{usage:<22} {effect}"),
    };
    let flags: String = Flag::all().map(line).collect();
    format!("use: X [:<display>] [option]{flags}\nThis is Diorama in the place of Xvfb. --help lists its own flags.")
}
