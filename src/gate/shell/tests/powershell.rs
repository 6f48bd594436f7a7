//! Texts that PowerShell reads differently from a POSIX shell.

use super::{assert_all, passes_closed_gate};

#[test]
fn powershell_scripts_that_only_read_pass() {
    assert_all(
        true,
        &[
            "$n = 0; Get-Content a.rs | ForEach-Object { $n++; '{0,3}: {1}' -f $n, $_ }",
            "$t = Get-Content 'src\\a.rs'; $t[9..19]; for ($k=0; $k -lt [Math]::Min(5, $t.Count); $k++) { \"$($k+1) $($t[$k])\" }",
            "foreach ($f in @('a', 'b')) { if (Test-Path $f) { gc $f } else { Write-Output \"no $f\" } }",
            "$n=0; gc a | % { '{0}: {1}' -f (++$n), $_ }",
            "$f='a.rs'; rg -n todo $f; git status --short",
            "ls | select Name, @{n='KB'; e={ $_.Length / 1kb }}",
            "pwsh -NoProfile -Command '$t = gc a; $t.Trim()'",
            "cat {a,b}.txt; ls | xargs -I{} cat {}/a",
        ],
    );
}

#[test]
fn what_writes_in_either_shell_never_passes() {
    assert_all(
        false,
        &[
            "ls | sort { rm a }",
            "ls | sort -Property:{rm a}",
            "ls | cat -Path { del a }",
            "cd src\\; rm a",
            "$f = gi a; $f.Delete()",
            "$f = gi a; $f.IsReadOnly = $true",
            "$f = gi a; $f.'Delete'()",
            "$f = gi a; ++$f.Attributes",
            "$f = Remove-Item a",
            "$f = 'a'; gc $f > b",
            "$f = '-i'; sed $f p a",
            "$f = 'p'; foreach ($n in 1..2) { sed $f p a; $f = '-i' }",
            "gci | % { & 'rm' $_ }",
            "gci | % { \"$(rm $_)\" }",
            "gci | foreach Delete",
            "gci | % { Remove-Item = 'a' }",
            "gci | select @{n='a'; e={ rm $_ }}",
            "gci; [IO.File]::Delete('a')",
            "gci; [IO.StreamWriter]'a'",
            "gci; if ($true) { git push }",
            "gci; 7z x a",
            "gci; find . -exec rm '{}' +",
            "gci; 'rm' -f 'a'",
            "gci; $SHELL -f 'a'",
            "$env:PATH = '.'; gci; git status",
        ],
    );
}

#[test]
fn an_escape_passes_unless_powershell_would_find_a_command_after_it() {
    assert_all(
        false,
        &[
            r#"echo "a\"; rm b; echo \"""#,
            r#"echo "a\" | Remove-Item #""#,
            r#"echo "a\" > b \"""#,
            r#"echo "\"(rm b)\"""#,
            r"echo a\;rm b",
            r"echo a\|Remove-Item",
            r"echo \(rm b\)",
            r#"echo "\$(rm b)""#,
            r"echo \'a'; rm b; echo 'c\'",
            r#"echo "\"; [IO.File]::Delete('b'); \"""#,
        ],
    );
    assert_all(
        true,
        &[
            r#"grep "a\"b" f"#,
            r#"grep "\$(CC)" Makefile"#,
            r"find . \( -name a -o -name b \) -exec grep x {} \; | head",
            r#"grep -E "\"(name|version)\":" f | head"#,
            r#"grep "x=\"a\|b\"" f; ls"#,
            "handoff freeze --from - <<'EOF'\n\"a\\\"; rm b; \\\"\"\nEOF",
        ],
    );
}

#[test]
fn no_script_before_a_write_excuses_it() {
    let pieces: Vec<_> = "$a|$_|=|++|gci|rg| | |;|\n|(|)|@(|@{|{|}|[|]|.|..|::|-f|1|,|%|é|&&|if|'a'|\"$(1)\""
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..3000 {
        let text: String = (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert!(!passes_closed_gate(&format!("$a = 1; {text}\nRemove-Item a")), "{text}");
    }
}
