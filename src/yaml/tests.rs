use super::*;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Sample {
    #[serde(deserialize_with = "text")]
    one: String,
    #[serde(deserialize_with = "texts")]
    many: Vec<String>,
}

fn read(yaml: &str) -> Sample {
    parse("f.md", yaml, 2).unwrap_or_else(|error| panic!("{error} in {yaml:?}"))
}

fn cut_comment(yaml: &str, keys: &[&str]) -> Option<usize> {
    scan::first_cut(yaml, |key| keys.contains(&key))
}

fn fault(yaml: &str) -> String {
    parse::<Sample>("f.md", yaml, 2).unwrap_err().message
}

#[test]
fn numbers_dates_and_booleans_read_as_typed() {
    for typed in ["1.10", "0x1F", "1e5", "no", "True", "2026-08-11", "12:30", "007", "+5"] {
        let expected = Sample { one: typed.into(), many: vec![typed.into()] };
        assert_eq!(read(&format!("é: ü\none: {typed}\nmany: {typed}\n")), expected);
        assert_eq!(read(&format!("one: {typed}\nmany: [{typed}]\n")), expected);
        assert_eq!(tree("f", &format!("[{typed}]"), 1), Ok(Node::List(vec![Node::Text(typed.into())])));
    }
}

#[test]
fn null_and_absent_values_are_empty() {
    for yaml in ["", "# nothing\n", "one:\nmany:\n", "one: ~\nmany: null\n"] {
        assert_eq!(read(yaml), Sample::default());
    }
}

#[test]
fn errors_name_the_line_in_the_file() {
    assert_eq!(fault("other: a\none: b\nother: c\n"), "f.md:4: `other` is given twice");
    assert!(fault("many: a\none: fix: this\n").starts_with("f.md:3: "));
    assert!(fault("many: a\none: \"open\nx: y\nz: w\n").starts_with("f.md:3: "));
    assert!(fault("many: a\none: !urgent fix\n").starts_with("f.md:3: "));
}

#[test]
fn deep_nesting_is_refused_but_brackets_in_text_are_not() {
    let nested = |depth| format!("x: {}{}\n", "[".repeat(depth), "]".repeat(depth));
    read(&nested(31));
    let indented: String = (0..40).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    for yaml in [nested(32), nested(1_000_000), "- ".repeat(1_000_000), indented] {
        assert!(fault(&yaml).ends_with(TOO_DEEP));
    }
    let open = "[".repeat(50);
    read(&format!("a: \"{open}\"\nb: it's {open}\n  {open}\nc: |\n  {open}\nd: 'x'' {open}'\n# {open}\n"));
}

#[test]
fn an_alias_bomb_is_refused_and_a_plain_alias_is_not() {
    let wide = format!("a: &a {}\nmany: [{}]\n", "x".repeat(50_000), "*a,".repeat(20_000));
    let level = |n: usize| format!("l{}: &l{} [{}]\n", n + 1, n + 1, format!("*l{n},").repeat(9));
    let deep = format!("l0: &l0 x\n{}", (0..12).map(level).collect::<String>());
    assert!(fault(&wide).contains(node::ALIASES));
    assert!(fault(&deep).contains(node::ALIASES));
    assert_eq!(read("a: &a [x]\nmany: *a\n").many, ["x"]);
}

#[test]
fn any_text_reads_back_from_one_line() {
    let pieces =
        "a| |: | #|-|---|\n|\r|\t|\"|'|\\|[|]|{|,|?|no|1|.|e|~|\0|\u{85}|\u{2028}|\u{feff}|\u{a0}|é|&|*|!|:";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let text: String = (0..random.usize(0..5)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let many = vec![text.clone(), text.clone()];
        let entries = [("one", Some(scalar(&text))), ("many", Some(flow_list(&many)))];
        let yaml = set_keys(&set_keys("", &entries), &entries);
        assert_eq!(yaml.lines().count(), 2, "{yaml}");
        assert_eq!(cut_comment(&yaml, &["one", "many"]), None, "{yaml}");
        assert!(serde_yaml::from_str::<serde_yaml::Value>(&yaml).unwrap()["one"].is_string(), "{yaml}");
        assert_eq!(read(&yaml), Sample { one: text, many });
    }
}

#[test]
fn what_older_readers_would_retype_is_quoted() {
    for text in ["no", "Off", "12:30", "2026-08-11", "2026-08-11 10:00:00", "1_000", "0b11", "=", "<<"] {
        assert_eq!(scalar(text), format!("\"{text}\""));
    }
    for text in ["add the route -- now", "3 tests fail", "docs/a.md", ".github/x", "C#"] {
        assert_eq!(scalar(text), text);
    }
}

#[test]
fn a_comment_that_cuts_a_value_is_found_and_can_be_quoted() {
    let cut = |yaml| cut_comment(yaml, &["one", "many"]);
    assert_eq!(cut("x: a #1\none: fix #12\n"), Some(2));
    assert_eq!(cut("many:\n- a\n- #12 is red\n"), Some(3));
    assert_eq!(cut("one: \"fix #12\" #why\nmany: a # why\n#one: x\n"), None);
    assert_eq!(cut("one: |\n  fix #12\nmany: C#x\n"), None);
    let sample = read(&quote_cut_values("one: it's #12\n  and #13\nmany:\n  - #14 é\n"));
    assert_eq!(sample, Sample { one: "it's #12 and #13".into(), many: vec!["#14 é".into()] });
}

#[test]
fn setting_keys_leaves_every_other_line() {
    let old = "# top\na:\n  [\n    x,\n    y,\n  ]\n\n# about b\nb: \"one\n  a: two\"\nc:\n- 1\n- 2\nd: old # why\nz:   kept";
    let entries = [("a", Some("[]")), ("c", None), ("d", Some("new")), ("e", Some("\n  - 1")), ("f", None)];
    assert_eq!(
        set_keys(old, &entries.map(|(key, value)| (key, value.map(String::from)))),
        "# top\na: []\n\n# about b\nb: \"one\n  a: two\"\nd: new # why\nz:   kept\ne:\n  - 1\n"
    );
}
