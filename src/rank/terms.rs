//! Cuts text into terms without allocating. A term is known by a hash of its folded stem.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    /// One hump of `camelCase`. The whole is a word too.
    Hump,
    /// Two neighbours in a script without spaces.
    Pair,
    /// One character of a longer run in such a script.
    Character,
}

/// Calls `found` with each term's spelling, kind and offset.
pub(super) fn split<'a>(text: &'a str, mut found: impl FnMut(&'a str, Kind, usize)) {
    let bytes = text.as_bytes();
    let run = |at: usize, within: fn(char) -> bool| {
        text[at..].find(|c| !within(c)).map_or(text.len(), |end| at + end)
    };
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        if byte.is_ascii_alphanumeric() {
            at += 1;
            at += bytes[at..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
            if bytes.get(at).is_none_or(|next| next.is_ascii() && !next.is_ascii_alphanumeric()) {
                found(&text[start..at], Kind::Word, start);
                continue;
            }
        } else if byte.is_ascii() {
            at += 1;
            continue;
        }
        at = run(at, in_word);
        if at > start {
            found(&text[start..at], Kind::Word, start);
            humps(&text[start..at], |hump, offset| found(hump, Kind::Hump, start + offset));
            continue;
        }
        at = run(at, is_unspaced);
        let mut previous = None;
        for (offset, character) in text[start..at].char_indices() {
            let (from, to) = (start + offset, start + offset + character.len_utf8());
            found(&text[from..to], if to - from == at - start { Kind::Word } else { Kind::Character }, from);
            if let Some(previous) = previous.replace(from) {
                found(&text[previous..to], Kind::Pair, previous);
            }
        }
        at = text.ceil_char_boundary(at.max(start + 1));
    }
}

/// `parseHTTPHeader` has three. `APIs` has none.
fn humps<'a>(word: &'a str, mut found: impl FnMut(&'a str, usize)) {
    let bytes = word.as_bytes();
    let mut start = 0;
    for at in 1..bytes.len() {
        let word_follows = matches!(bytes[at + 1..], [b'a'..=b'z', b'a'..=b'z', ..]);
        if bytes[at].is_ascii_uppercase() && (bytes[at - 1].is_ascii_lowercase() || word_follows) {
            found(&word[start..at], start);
            start = at;
        }
    }
    if start > 0 {
        found(&word[start..], start);
    }
}

fn in_word(c: char) -> bool {
    // Indic vowel signs and viramas are part of their word.
    let is_indic = matches!(c, '\u{900}'..='\u{963}' | '\u{966}'..='\u{dff}');
    !is_unspaced(c) && (c.is_alphanumeric() || is_accent(c) || is_indic)
}

fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{5b0}'..='\u{5bd}' | '\u{64b}'..='\u{652}')
}

fn is_unspaced(c: char) -> bool {
    is_syllable_block(c)
        || is_katakana(c)
        // Thai and Lao, Myanmar, Khmer, hiragana
        || matches!(c, '\u{e01}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17d3}' | '\u{3041}'..='\u{309f}')
}

/// Han and Hangul, where two characters often make a word.
pub(super) fn is_syllable_block(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

pub(super) fn is_katakana(c: char) -> bool {
    matches!(c, '\u{30a1}'..='\u{30fa}' | '\u{30fc}')
}

/// The first byte of a folded term, which stemming never changes: a cheap reason to skip most words.
pub(super) fn initial(term: &str) -> u8 {
    match term.as_bytes() {
        [byte @ 0..128, ..] => byte.to_ascii_lowercase(),
        _ => term.chars().flat_map(fold).next().map_or(0, |c| c as u8),
    }
}

pub(super) fn key(term: &str) -> u64 {
    let mut letters = ['\0'; 48];
    let mut length = 0;
    let mut push = |letter| {
        if let Some(slot) = letters.get_mut(length) {
            *slot = letter;
            length += 1;
        }
    };
    if term.is_ascii() {
        term.bytes().for_each(|byte| push(byte.to_ascii_lowercase().into()));
    } else {
        term.chars().flat_map(fold).for_each(push);
    }
    // FNV-1a
    let mix = |hash: u64, &letter: &char| (hash ^ u64::from(letter)).wrapping_mul(0x100_0000_01b3);
    stem(&mut letters[..length]).iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// Through capitals, so that `ß` meets `ss` and `ς` meets `σ`. Accents go, composed or not.
fn fold(c: char) -> impl Iterator<Item = char> {
    const ACCENTED: &str = "àáâãäåāăąçćčďèéêëēėęěğìíîïīñńňòóôõöōőřśşšťùúûüūůűýÿźżžάέήίόύώёй";
    const PLAIN: &str = "aaaaaaaaacccdeeeeeeeegiiiiinnnooooooorssstuuuuuuuyyzzzαεηιουωеи";
    let plain = |c: char| match c {
        'à'..='ž' | 'ά'..='ί' | 'ό'..='ώ' | 'ё' | 'й' => {
            ACCENTED.chars().zip(PLAIN.chars()).find(|pair| pair.0 == c).map_or(c, |pair| pair.1)
        }
        'ａ'..='ｚ' | '０'..='９' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    };
    c.to_uppercase().flat_map(char::to_lowercase).filter(|&c| !is_accent(c)).map(plain)
}

/// Light on purpose: `migrate`, `migrated` and `migrations` meet, and `string` keeps its end.
fn stem(word: &mut [char]) -> &[char] {
    let is_vowel = |c: &char| matches!(c, 'a' | 'e' | 'i' | 'o' | 'u' | 'y');
    let mut end = word.len();
    end -= match word[..] {
        [.., 's' | 'u', 's'] | [.., 's', 'i', 's'] => 0,
        [_, _, _, .., 's'] => 1,
        // Russian case endings
        [_, _, _, _, .., 'а' | 'я', 'м', 'и'] => 3,
        [
            _,
            _,
            _,
            _,
            ..,
            'а' | 'е' | 'и' | 'о' | 'у' | 'ы' | 'я',
            'в' | 'е' | 'и' | 'м' | 'х' | 'ю' | 'я',
        ] => 2,
        [_, _, _, .., 'а' | 'е' | 'и' | 'о' | 'у' | 'ы' | 'ь' | 'ю' | 'я'] => 1,
        _ => 0,
    };
    end -= match &word[..end] {
        [.., 'e', 'e', 'd'] => 0,
        [root @ .., 'i', 'n', 'g'] | [root @ .., 'e', 'd']
            if root.len() >= 3 && root.iter().any(is_vowel) =>
        {
            end - root.len()
        }
        [_, _, _, _, .., 't' | 's', 'i', 'o', 'n'] => 3,
        _ => 0,
    };
    end -= match word[..end] {
        [_, _, _, _, _, .., 'm', 'e', 'n', 't'] => 4,
        [_, _, _, _, .., 'e', 'r'] => 2,
        _ => 0,
    };
    match &mut word[..end] {
        [_, _, _, .., 'e'] => end -= 1,
        [_, _, .., last @ 'y'] => *last = 'i',
        [_, _, .., before, last] if before == last && last.is_ascii_lowercase() && *last != 's' => end -= 1,
        _ => {}
    }
    &word[..end]
}
