//! Finds the mistakes in a regex that parsing does not: an unknown `\p{..}`, and what `(?-u)` forbids.
//!
//! The library finds them while it translates the syntax tree, which for a whole regex can take a hundred times as long
//! as parsing. Each is local to one leaf, so only the leaves that can have one are translated.

use regex_syntax::ast::{Ast, ClassSet, ClassSetItem, Flag, Flags};
use regex_syntax::hir::Error;
use regex_syntax::hir::translate::TranslatorBuilder;

/// `unicode` is the state of the `u` flag, which `(?u)` and `(?-u)` change up to the end of their group.
pub(crate) fn validate(ast: &Ast, unicode: &mut bool) -> Result<(), Box<Error>> {
    let after = |flags: Option<&Flags>, before| flags.and_then(|it| it.flag_state(Flag::Unicode)).unwrap_or(before);
    match ast {
        Ast::Flags(set) => {
            *unicode = after(Some(&set.flags), *unicode);
            Ok(())
        }
        Ast::Group(group) => validate(&group.ast, &mut after(group.flags(), *unicode)),
        Ast::Repetition(repetition) => validate(&repetition.ast, unicode),
        Ast::Concat(concat) => concat.asts.iter().try_for_each(|part| validate(part, unicode)),
        Ast::Alternation(alternation) => alternation.asts.iter().try_for_each(|part| validate(part, unicode)),
        leaf if !*unicode => translate(leaf, false),
        Ast::ClassUnicode(_) => translate(ast, true),
        Ast::ClassBracketed(class) => set(&class.kind),
        _ => Ok(()),
    }
}

fn set(class: &ClassSet) -> Result<(), Box<Error>> {
    match class {
        ClassSet::Item(only) => item(only),
        ClassSet::BinaryOp(op) => set(&op.lhs).and_then(|()| set(&op.rhs)),
    }
}

fn item(class: &ClassSetItem) -> Result<(), Box<Error>> {
    match class {
        ClassSetItem::Unicode(class) => translate(&Ast::class_unicode(class.clone()), true),
        ClassSetItem::Bracketed(class) => set(&class.kind),
        ClassSetItem::Union(union) => union.items.iter().try_for_each(item),
        _ => Ok(()),
    }
}

fn translate(leaf: &Ast, unicode: bool) -> Result<(), Box<Error>> {
    TranslatorBuilder::new().unicode(unicode).build().translate("", leaf).map(drop).map_err(Box::new)
}

#[cfg(test)]
mod tests {
    use crate::{Options, Regex};

    #[test]
    fn a_regex_is_valid_exactly_if_the_library_takes_it() {
        let leaves = [
            "a",
            "é",
            r"\xFF",
            ".",
            r"\b",
            r"\B",
            r"\w",
            r"\W",
            r"\pL",
            r"\p{No}",
            r"\p{Nothing}",
            "[^a]",
            "[é]",
            "[a&&b]",
            r"[a[\p{sc=Nothing}]]",
            r"[a--\p{Nothing}]",
            r"[\x80-\xFF]",
            "[[:^alpha:]]",
        ];
        let places = ["X", "(?-u)X", "(?-u:X+)", "((?-u)a)X", "a(?-u)|X", "(?-u)(?u:X)", "(?-u)(?s)(X)", "(?-u:a)X"];
        for source in places.iter().flat_map(|place| leaves.map(|leaf| place.replace('X', leaf))) {
            for ignore_case in [false, true] {
                let expected = regex_syntax::ParserBuilder::new().case_insensitive(ignore_case).build().parse(&source);
                let regex = Regex::new(&source, Options { ignore_case, multi_line: false });
                assert_eq!(regex.is_ok(), expected.is_ok(), "{source}");
            }
        }
    }
}
