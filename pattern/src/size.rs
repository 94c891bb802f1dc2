//! An upper estimate of a regex's compiled size, from its syntax tree alone.
//!
//! The regex library's own size limit applies only after it has expanded and case-folded every class, which can take
//! seconds. The parser's limit on nesting bounds the recursion here.

use regex_syntax::ast::{Ast, ClassPerl, ClassPerlKind, ClassSet, ClassSetItem, RepetitionKind, RepetitionRange};

/// A character, `.`, `\s` or an assertion. It is set high enough to bound the time of parsing and searching too.
const ATOM_BYTES: usize = 512;
/// `\d`, or a range beyond ASCII with the other cases of its letters.
const SMALL_CLASS_BYTES: usize = 4 << 10;
/// `\w` or `\p{..}`.
const LARGE_CLASS_BYTES: usize = 20 << 10;

const ALL_CODE_POINTS: usize = 0x11_0000;
const WORD_CODE_POINTS: usize = 150_000;
/// Case folding visits every code point of a class. This rate leaves one regex some 70 classes that span all of Unicode.
const FOLDED_PER_BYTE: usize = 16;

pub(crate) fn estimate(source: &str, ast: &Ast) -> usize {
    let mut folded = 0;
    let size = bytes(ast, &mut folded).max(source.chars().count() * ATOM_BYTES);
    size.saturating_add(folded / FOLDED_PER_BYTE)
}

/// Adds to `folded` the code points that case folding may visit, which it does once however often a class repeats.
fn bytes(ast: &Ast, folded: &mut usize) -> usize {
    let mut sum = |parts: &[Ast]| parts.iter().map(|part| bytes(part, folded)).fold(0, usize::saturating_add);
    match ast {
        Ast::Empty(_) | Ast::Flags(_) | Ast::Literal(_) | Ast::Dot(_) | Ast::Assertion(_) => ATOM_BYTES,
        Ast::Concat(concat) => sum(&concat.asts),
        Ast::Alternation(alternation) => sum(&alternation.asts),
        Ast::Group(group) => bytes(&group.ast, folded).saturating_add(ATOM_BYTES / 8),
        Ast::Repetition(repetition) => {
            use RepetitionRange::{AtLeast, Bounded, Exactly};
            let once = bytes(&repetition.ast, folded);
            match repetition.op.kind {
                RepetitionKind::Range(Exactly(count @ 2..) | AtLeast(count @ 2..) | Bounded(_, count @ 2..)) => {
                    once.saturating_mul(count as usize)
                }
                _ => once.saturating_add(ATOM_BYTES / 8),
            }
        }
        Ast::ClassPerl(class) => perl(class).bytes,
        Ast::ClassUnicode(_) => UNICODE.fold(folded).bytes,
        Ast::ClassBracketed(class) => ATOM_BYTES + set(&class.kind, folded).fold(folded).bytes,
    }
}

#[derive(Clone, Copy, Default)]
struct Class {
    bytes: usize,
    code_points: usize,
}

const UNICODE: Class = Class { bytes: LARGE_CLASS_BYTES, code_points: ALL_CODE_POINTS };

impl Class {
    fn union(self, other: Self) -> Self {
        let code_points = ALL_CODE_POINTS.min(self.code_points + other.code_points);
        Self { bytes: self.bytes + other.bytes, code_points }
    }

    fn negated_if(self, negated: bool) -> Self {
        Self { code_points: if negated { ALL_CODE_POINTS } else { self.code_points }, ..self }
    }

    fn fold(self, folded: &mut usize) -> Self {
        *folded = folded.saturating_add(self.code_points);
        self
    }
}

fn perl(class: &ClassPerl) -> Class {
    let (bytes, code_points) = match class.kind {
        ClassPerlKind::Space => (2 * ATOM_BYTES, 25),
        ClassPerlKind::Digit if class.negated => (2 * SMALL_CLASS_BYTES, 1000),
        ClassPerlKind::Digit => (SMALL_CLASS_BYTES, 1000),
        ClassPerlKind::Word => (LARGE_CLASS_BYTES, WORD_CODE_POINTS),
    };
    Class { bytes, code_points }.negated_if(class.negated)
}

fn set(class: &ClassSet, folded: &mut usize) -> Class {
    match class {
        ClassSet::Item(only) => item(only, folded),
        ClassSet::BinaryOp(op) => set(&op.lhs, folded).union(set(&op.rhs, folded)).fold(folded),
    }
}

fn item(class: &ClassSetItem, folded: &mut usize) -> Class {
    let range = |start: char, end: char| Class {
        bytes: match (end.is_ascii(), start == end) {
            (true, _) => ATOM_BYTES / 16,
            (false, true) => ATOM_BYTES / 2,
            (false, false) => SMALL_CLASS_BYTES,
        },
        code_points: (end as usize).saturating_sub(start as usize) + 1,
    };
    match class {
        ClassSetItem::Empty(_) => Class::default(),
        ClassSetItem::Literal(literal) => range(literal.c, literal.c),
        ClassSetItem::Range(ends) => range(ends.start.c, ends.end.c),
        ClassSetItem::Ascii(class) => range('\0', '\x7f').negated_if(class.negated),
        ClassSetItem::Unicode(_) => UNICODE.fold(folded),
        ClassSetItem::Perl(class) => perl(class),
        ClassSetItem::Bracketed(class) => set(&class.kind, folded).fold(folded).negated_if(class.negated),
        ClassSetItem::Union(union) => {
            union.items.iter().map(|part| item(part, folded)).fold(Class::default(), Class::union)
        }
    }
}
