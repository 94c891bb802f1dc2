//! The choice of languages, for made-up installations.

use super::*;

const ALL: &str = "chi_sim deu eng fra jpn pol rus ukr";

/// `env` is as in `LANG=de_DE LANGUAGE=fr`.
fn choose(installed: &str, env: &str, named: Option<&str>, sought: Option<&str>) -> Choice {
    let env = |name: &str| env.split(' ').find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.to_owned()));
    let installed: Vec<String> = installed.split(' ').map(str::to_owned).collect();
    Preference::new(None, env).choose(named, sought, &installed)
}

#[test]
fn the_language_follows_the_letters_and_the_locale() {
    for (env, sought, expected) in [
        ("", None, "eng"),
        ("LANG=C.UTF-8", Some("Next"), "eng"),
        ("LANG=en_GB.UTF-8", Some("Next"), "eng"),
        ("", Some("Zoë"), "fra"),
        ("", Some("Kraków"), "pol"),
        ("", Some("Öffnen"), "deu"),
        ("", Some("Далее"), "rus"),
        ("", Some("Змінити"), "ukr"),
        ("LANG=uk_UA.UTF-8", Some("Файл"), "ukr"),
        ("", Some("Пароль root"), "rus+eng"),
        ("", Some("次へ"), "jpn"),
        ("", Some("保存"), "jpn+chi_sim"),
        ("LANG=zh_CN.UTF-8", Some("保存"), "chi_sim"),
        ("LANG=de_DE.UTF-8", None, "deu"),
        ("LANG=de_DE.UTF-8", Some("Weiter"), "deu+eng"),
        ("LANG=de_DE.UTF-8 LC_ALL=ja_JP.UTF-8", None, "jpn+eng"),
        ("LANG=de_DE.UTF-8 LANGUAGE=fr:en", None, "fra"),
        ("LANG=ko_KR.UTF-8", None, "eng"),
    ] {
        let choice = choose(ALL, env, None, sought);
        assert_eq!((choice.languages.join("+").as_str(), choice.missing), (expected, None), "{env} {sought:?}");
    }
}

#[test]
fn a_call_overrides_its_display_which_overrides_the_letters() {
    let (display, installed) = (Preference::new(Some("deu".into()), |_| None), ["fra".into(), "deu".into()]);
    assert_eq!(display.choose(None, Some("Zoë"), &installed).languages, ["deu"]);
    assert_eq!(display.choose(Some("fra"), None, &installed).languages, ["fra"]);
}

#[test]
fn a_text_that_cannot_be_read_names_what_would_read_it() {
    for (installed, named, sought, advice) in [
        ("eng", None, "Далее", "install the package tesseract-ocr-rus."),
        ("eng rus", None, "Змінити", "install the package tesseract-ocr-ukr."),
        ("chi_sim eng", None, "次へ", "install the package tesseract-ocr-jpn."),
        ("eng", None, "保存", "tesseract-ocr-jpn or tesseract-ocr-chi-sim or tesseract-ocr-chi-tra."),
        ("eng", None, "Größe", "install the package tesseract-ocr-deu."),
        ("eng", None, "ሰላም", "from a package tesseract-ocr-*."),
        (ALL, Some("eng"), "Далее", "use `lang` \"rus\"."),
    ] {
        let missing = choose(installed, "", named, Some(sought)).missing;
        assert!(missing.as_ref().is_some_and(|why| why.ends_with(advice)), "{sought}: {missing:?}");
    }
    assert_eq!(choose("eng", "", None, Some("Zoë à la fenêtre")).missing, None);
    assert_eq!(choose("amh eng", "", Some("amh"), Some("ሰላም")).missing, None);
}
