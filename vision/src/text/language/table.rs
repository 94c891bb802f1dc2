//! The languages that are chosen without being named: their locales, and the letters that Tesseract's models have.

use std::ops::RangeInclusive;

#[derive(Debug, PartialEq)]
pub(super) struct Language {
    /// Tesseract's name for it.
    pub name: &'static str,
    /// Separated by spaces. `zh` stands for `zh_CN` too, unless a row above has that.
    locales: &'static str,
    /// Empty for the Latin script.
    script: &'static [RangeInclusive<char>],
    /// Its small letters beyond those of its script, or beyond a to z.
    letters: &'static str,
}

pub(super) const HAN: RangeInclusive<char> = '\u{3400}'..='\u{9FFF}';
const HANGUL: RangeInclusive<char> = '\u{AC00}'..='\u{D7A3}';
const KANA: RangeInclusive<char> = '\u{3005}'..='\u{30FF}';
const CYRILLIC: &[RangeInclusive<char>] = &['а'..='з', 'к'..='ш'];
const ARABIC: &[RangeInclusive<char>] = &['\u{0621}'..='\u{0655}'];

const fn latin(name: &'static str, locales: &'static str, letters: &'static str) -> Language {
    Language { name, locales, script: &[], letters }
}

const fn other(
    name: &'static str,
    locales: &'static str,
    script: &'static [RangeInclusive<char>],
    letters: &'static str,
) -> Language {
    Language { name, locales, script, letters }
}

/// Of two that read a text equally well, the earlier is chosen.
pub(super) static LANGUAGES: [Language; 47] = [
    latin("eng", "en", "é"),
    latin("deu", "de", "äöüß"),
    latin("fra", "fr", "àâçéèêëîïôùûœ"),
    latin("spa", "es", "áéíñóúüªº"),
    latin("por", "pt", "àáâãçéêíóôõúªº"),
    latin("ita", "it", "àèéìòù"),
    latin("pol", "pl", "ąćęłńóśźż"),
    latin("nld", "nl", "éèëï"),
    latin("ces", "cs", "áčďéěíňóřšťúůýž"),
    latin("slk", "sk", "áäčďéíĺľňóôŕšťúýž"),
    latin("hun", "hu", "áéíóöőúüű"),
    latin("ron", "ro", "ăâîșțşţ"),
    latin("tur", "tr", "âçğıİöşü"),
    latin("swe", "sv", "åäöé"),
    latin("dan", "da", "åæøé"),
    latin("nor", "nb nn no", "åæøé"),
    latin("fin", "fi", "äö"),
    latin("est", "et", "äöõüšž"),
    latin("lit", "lt", "ąčęėįšųūž"),
    latin("lav", "lv", "āčēģīķļņšūž"),
    latin("hrv", "hr bs", "čćđšž"),
    latin("slv", "sl", "čšž"),
    latin("cat", "ca", "àçèéíïòóúü"),
    latin("isl", "is", "áæðéíóöúýþ"),
    latin("ind", "id", ""),
    latin("vie", "vi", "àáâãèéêìíòóôõùúýăđĩũơưạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹ"),
    other("rus", "ru", CYRILLIC, "ийщъыьэюяё"),
    other("ukr", "uk", CYRILLIC, "ийщьюяєіїґ"),
    other("bul", "bg", CYRILLIC, "ийщъьюя"),
    other("bel", "be", CYRILLIC, "йыьэюяёіў"),
    other("srp", "sr", CYRILLIC, "иђјљњћџ"),
    other("mkd", "mk", CYRILLIC, "иѓѕјљњќџ"),
    other("ell", "el", &['\u{0390}'..='\u{03CE}'], ""),
    other("jpn", "ja", &[HAN, KANA], ""),
    other("chi_sim", "zh_CN zh_SG", &[HAN], ""),
    other("chi_tra", "zh", &[HAN], ""),
    other("kor", "ko", &[HANGUL], ""),
    other("tha", "th", &['\u{0E00}'..='\u{0E7F}'], ""),
    other("heb", "he", &['\u{0590}'..='\u{05FF}'], ""),
    other("ara", "ar", ARABIC, ""),
    other("fas", "fa", ARABIC, "پچژکگی"),
    other("hin", "hi", &['\u{0900}'..='\u{097F}'], ""),
    other("ben", "bn", &['\u{0980}'..='\u{09FF}'], ""),
    other("tam", "ta", &['\u{0B80}'..='\u{0BFF}'], ""),
    other("tel", "te", &['\u{0C00}'..='\u{0C7F}'], ""),
    other("kat", "ka", &['\u{10D0}'..='\u{10FF}'], ""),
    other("hye", "hy", &['\u{0561}'..='\u{0587}'], ""),
];

impl Language {
    pub fn named(name: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.name == name)
    }

    /// For a locale such as `pt_BR.UTF-8`.
    pub fn of_locale(locale: &str) -> Option<&'static Self> {
        let with_country = locale.split(['.', '@']).next()?;
        let alone = with_country.split(['_', '-']).next()?;
        LANGUAGES.iter().find(|language| language.locales.split(' ').any(|own| own == with_country || own == alone))
    }

    pub fn is_latin(&self) -> bool {
        self.script.is_empty()
    }

    /// Whether its characters each fill a square.
    pub fn has_ideographs(&self) -> bool {
        self.script.contains(&HAN) || self.script.contains(&HANGUL)
    }

    /// Whether it has a letter that is not ASCII.
    pub fn has(&self, letter: char) -> bool {
        let is_own = |it: char| self.letters.contains(it) || self.script.iter().any(|range| range.contains(&it));
        is_own(letter) || letter.to_lowercase().all(is_own)
    }
}
