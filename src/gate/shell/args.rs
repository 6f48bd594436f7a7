//! Splits arguments into options and operands, the way `getopt_long` does.
//!
//! Lists of names are strings with spaces between them, which need no set-up at run time.

use super::word::Word;

pub fn listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == name)
}

pub struct Flag {
    pub name: String,
    pub value: Option<Word>,
}

impl Flag {
    /// Whether it is one of `names`, or an abbreviation that a program could take for one.
    fn could_be(&self, names: &str) -> bool {
        let long = self.name.starts_with("--");
        names.split_ascii_whitespace().any(|name| name == self.name || (long && name.starts_with(&self.name)))
    }
}

#[derive(Default)]
pub struct Args<'w> {
    pub flags: Vec<Flag>,
    pub operands: Vec<&'w Word>,
    /// How many operands came before `--`.
    pub separator: Option<usize>,
    /// Whether a word known only at run time could be one more option.
    pub unsure: bool,
    /// Words that are options after all, if one that we took for a switch has a value.
    doubtful: Vec<Flag>,
    last_may_take_value: bool,
}

impl<'w> Args<'w> {
    /// `valued` lists the options that always take a value.
    pub fn parse(words: &'w [Word], valued: &str) -> Self {
        let mut args = Self::default();
        let mut rest = words;
        while let [word, tail @ ..] = args.take_flags(rest, valued) {
            if args.separator.is_some() {
                args.operands.push(word);
                args.operands.extend(tail);
                break;
            }
            args.unsure |= word.hides_flag;
            args.operands.push(word);
            rest = tail;
        }
        args
    }

    /// For a program whose arguments are not options and operands.
    pub fn none(unsure: bool) -> Self {
        Self { unsure, ..Self::default() }
    }

    /// The options before the first operand, and the words from that operand on.
    pub fn leading(words: &'w [Word], valued: &str) -> (Self, &'w [Word]) {
        let mut args = Self::default();
        let rest = args.take_flags(words, valued);
        (args, rest)
    }

    fn take_flags(&mut self, mut rest: &'w [Word], valued: &str) -> &'w [Word] {
        self.last_may_take_value = false;
        while let [word, tail @ ..] = rest
            && word.known_prefix().starts_with('-')
            && word.text != "-"
        {
            rest = tail;
            let may_be_value = self.last_may_take_value;
            if word.text == "--" {
                rest.iter().filter(|_| may_be_value).for_each(|word| self.doubt(word));
                self.separator = Some(self.operands.len());
                break;
            }
            self.unsure |= word.hides_flag;
            if self.push(word, valued)
                && let ([value, tail @ ..], Some(flag)) = (rest, self.flags.last_mut())
            {
                self.unsure |= value.splits && value.hides_flag;
                flag.value = Some(value.clone());
                rest = tail;
                if may_be_value {
                    self.doubt(value);
                }
            }
            self.last_may_take_value = self.flags.last().is_some_and(|flag| flag.value.is_none());
        }
        rest
    }

    fn doubt(&mut self, word: &Word) {
        let name = word.text.split('=').next().unwrap_or_default();
        if name.starts_with('-') && name != "--" && !name.contains(' ') {
            let mut other = Args::default();
            other.push(&Word::literal(name), "");
            self.doubtful.append(&mut other.flags);
        }
    }

    /// Adds the options in one word, and says whether the last wants the next word as its value.
    fn push(&mut self, word: &Word, valued: &str) -> bool {
        if word.text.starts_with("--") {
            let end = word.text.find('=');
            let name = &word.text[..end.unwrap_or(word.text.len())];
            self.flags.push(Flag { name: name.into(), value: end.map(|end| word.tail(end + 1)) });
            return end.is_none() && listed(valued, name);
        }
        for (at, letter) in word.text.char_indices().skip(1) {
            let name = format!("-{letter}");
            let end = at + letter.len_utf8();
            let takes = listed(valued, &name);
            let value = (takes && end < word.text.len()).then(|| word.tail(end));
            self.flags.push(Flag { name, value });
            if takes {
                return end == word.text.len();
            }
            if at > 64 {
                self.unsure = true;
                break;
            }
        }
        false
    }

    /// Whether any of `names` could be present. For options that make a command do more.
    pub fn has(&self, names: &str) -> bool {
        self.flags.iter().chain(&self.doubtful).any(|flag| flag.could_be(names))
    }

    /// Whether one of `names` is spelt out. For options that make a command do less.
    pub fn has_exactly(&self, names: &str) -> bool {
        self.flags.iter().any(|flag| listed(names, &flag.name))
    }

    /// Whether every option is certainly in one of two lists.
    pub fn only(&self, switches: &str, valued: &str) -> bool {
        !self.unsure
            && self.flags.iter().all(|flag| listed(switches, &flag.name) || listed(valued, &flag.name))
    }

    pub fn values<'s>(&'s self, names: &'s str) -> impl Iterator<Item = &'s Word> {
        self.flags.iter().filter(|flag| flag.could_be(names)).filter_map(|flag| flag.value.as_ref())
    }

    /// Whether one of `names` is abbreviated, so that its value was taken for an operand.
    pub fn lacks_value(&self, names: &str) -> bool {
        self.flags.iter().chain(&self.doubtful).any(|flag| flag.value.is_none() && flag.could_be(names))
    }

    pub fn operand(&self, index: usize) -> &str {
        self.operands.get(index).map_or("", |word| &word.text)
    }
}
