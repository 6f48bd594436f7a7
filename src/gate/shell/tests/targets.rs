//! Which files a write is found to change.

use super::assert_summaries;

#[test]
fn the_usual_ways_to_commit_save_work() {
    assert_summaries(&[
        ("git commit -m \"$(cat <<'EOF'\nFix (it's) `a`\n\n- b\nEOF\n)\"", "read save"),
        (
            "git add -A && git commit -q -m a -m b && git push -u origin HEAD 2>&1 | tail -3",
            "save save save read",
        ),
        ("git commit -F - <<'EOF'\nFix a\nEOF", "save"),
        ("git push origin \"$(git branch --show-current)\"", "read save"),
    ]);
}

#[test]
fn the_usual_ways_to_edit_show_their_files() {
    assert_summaries(&[
        ("mkdir -p a && cat >> a/b.md <<'EOF'\nc\nEOF", "write a write a/b.md read"),
        ("sed -i -E -e 's/a/b/' -e '3d' c d", "write c d"),
        ("jq . a > a.tmp && mv a.tmp b/", "write a.tmp read write tree:a.tmp tree:b/a.tmp"),
        ("printf a | sudo tee -a b >/dev/null", "read write b"),
        ("echo a >| b; exec 3>c", "write b read write c opaque"),
    ]);
}

#[test]
fn a_place_that_does_not_show_is_not_taken_for_the_whole_project() {
    assert_summaries(&[
        ("cd \"$x\" && rm -rf ./*", "read write ?"),
        ("rm \"./$x\" \"/project/$x\"", "write ?"),
        ("rm \"/project/handoff/$x\"", "write glob:/project/handoff/* ?"),
    ]);
}

#[test]
fn targets_are_found_wherever_the_write_stands() {
    assert_summaries(&[
        ("make > a 2>> b", "write a write b opaque"),
        ("> a", "write a"),
        ("cat > 'a b' <<'EOF'\nrm x\nEOF", "write a b read"),
        ("cat <<EOF | tee a > /dev/null\nx\nEOF", "read write a"),
        ("{ ls; } &> ~/a", "write ~/a read"),
        ("rm \"$HOME/a\" '~/b'", "write ~/a ./~/b"),
        ("rm \"$PWD/a\"", "write a ?"),
        ("rm 'a[1]'/*", "write glob:a\\[1\\]/*"),
        ("for f in a b; do touch $f.md; done", "write a.md write b.md"),
        ("f=a; echo \"$(rm $f)\"", "write a read"),
        ("sudo sh -c 'rm a'; eval 'rm b'", "write a write b"),
        ("bash <<'EOF'\nrm a\nEOF", "write a"),
        ("f() { rm a; }", "opaque write a"),
        ("ls | xargs rm", "read write ?"),
    ]);
}

#[test]
fn a_target_is_placed_in_every_directory_that_the_shell_may_be_in() {
    assert_summaries(&[
        ("cd a && cd b && ls > c", "read read write a/b/c read"),
        ("cd a && ls 2>&1 | tee b", "read read write a/b"),
        ("cd a; rm b", "read write a/b b"),
        ("cd a || exit 1; rm b", "read read write a/b"),
        ("cd a || rm b", "read write b"),
        ("! cd a && rm b", "read write b"),
        ("(cd a); cd b & rm c", "read read write c"),
        ("if cd a; then rm b; else rm c; fi", "read write a/b write c"),
        ("cd \"$x\" && rm a /b", "read write a /b ?"),
        ("cd \"$x\" && cd /a && rm b", "read read write /a/b"),
        ("env -C a rm b", "write a/b"),
        ("while :; do rm a; cd ..; done", "read write a read read write a ? read"),
    ]);
}
