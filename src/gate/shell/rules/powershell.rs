//! Simple PowerShell pipelines, which parse as shell commands too.

use super::files::transfer;
use super::{Call, Check, Rule, rule};
use crate::gate::shell::Effect;
use crate::gate::shell::args::listed;
use crate::gate::shell::target::Writes;
use crate::gate::shell::word::Word;

pub const READERS: &str = "Get-ChildItem Get-Content Get-Item Get-ItemProperty Get-Location Get-Command Get-Process Get-Service Get-Date \
    Get-FileHash Get-Member Get-Help Get-Unique Get-Acl Test-Path Resolve-Path Split-Path Join-Path Select-String \
    Select-Object Sort-Object Group-Object Measure-Object Compare-Object Where-Object ForEach-Object Format-Table \
    Format-List Format-Hex Out-String Out-Null Out-Host Write-Output Write-Host ConvertFrom-Json ConvertTo-Json \
    ConvertFrom-Csv Import-Csv Get-NetTCPConnection Get-CimInstance Get-PSDrive ConvertTo-Csv Format-Wide Start-Sleep gci gc gi gl where sls ft fl measure";
/// POSIX programs whose names PowerShell gives to cmdlets that run a script block.
const ALIASES: &str = "sort ls dir cat type diff tee sleep ps man curl wget";

pub const RULES: &[Rule] = &[
    rule(
        READERS,
        "has a script block or an expression that could change something",
        Check::With(|call| call.read_if(only_reads(call.program, call.words))),
        &[
            ("get-childitem -Recurse src\\a | Select-Object -First 5", "read read"),
            ("gci | Where-Object { $_.Length -gt 10 -and $_.Name -like '*.rs' } 2>$null", "read read"),
            ("gci | ForEach-Object { $_.FullName }", "read read"),
            ("pwsh -NoProfile -Command 'Get-Content a'", "read"),
            ("gci | Where-Object { Remove-Item $_ }", "read opaque"),
            ("(Get-Content a | select -First 3).Count", "read"),
            ("gci | ? { $_.Name -match 'a' } | % { $_.Name }", "read"),
            ("gci | where { rm $_ }", "read opaque"),
            ("gci | % Delete", "read opaque"),
            ("gci | Sort-Object {rm}", "read opaque"),
            ("gci | ForEach-Object Delete", "read opaque"),
            ("Get-Content a\\; rm b", "opaque opaque opaque"),
        ],
    ),
    rule(
        "Set-Content Add-Content Clear-Content Out-File Tee-Object Export-Csv New-Item Remove-Item Move-Item Copy-Item \
         Rename-Item del ri ni",
        "changes files",
        Check::With(writer),
        &[
            ("Set-Content -Value x -Path src\\a.rs", "write src/a.rs"),
            ("echo x | Out-File -Encoding utf8 a", "read write a"),
            ("Remove-Item -Recurse -Force a,b", "write tree:a tree:b"),
            ("Copy-Item a -Destination b/", "write b/a"),
            ("gci | Remove-Item", "read write ?"),
        ],
    ),
];

/// Cmdlet names ignore letter case.
pub fn canonical(program: &str) -> Option<&'static str> {
    let mut names = RULES.iter().flat_map(|rule| rule.programs.split_ascii_whitespace());
    program.contains('-').then(|| names.find(|name| name.eq_ignore_ascii_case(program))).flatten()
}

/// Whether PowerShell would run code where a POSIX shell sees only arguments.
pub fn hides_code(program: &str, words: &[Word]) -> bool {
    let opens_block = |word: &Word| {
        let value = word.source.strip_prefix('-').and_then(|flag| flag.split_once(':'));
        let value = value.map_or(&*word.source, |(_, value)| value).trim_start_matches('@');
        value.starts_with('{') && !value.starts_with("{}") && word.text.contains('{')
    };
    // There `src\;` is a folder, and the end of the command.
    let ends_early = |word: &Word| word.source.ends_with("\\;") || word.source.ends_with("\\|");
    let but_last = &words[..words.len().saturating_sub(1)];
    (but_last.iter().any(ends_early) && !listed("find gfind fd fdfind tmux", program))
        || (words.iter().any(opens_block) && listed(ALIASES, program) && !only_reads(program, words))
}

/// The script of `pwsh -Command …`.
pub fn script(words: &[Word]) -> Option<&[Word]> {
    let is = |names, word: &Word| listed(names, &word.text.to_ascii_lowercase());
    let start = words.iter().position(|word| !is("-noprofile -nologo -noninteractive", word))?;
    words.get(start + 1..).filter(|_| is("-command -c", &words[start]))
}

/// Whether a POSIX shell would split a script into the same commands.
pub fn splits_alike(script: &[Word]) -> bool {
    let differs =
        |word: &Word| word.text == "-" || word.text.contains(['`', '#']) || escapes_syntax(&word.text);
    !script.is_empty() && !script.iter().any(differs)
}

/// A backslash is no escape in PowerShell, and curly quotes are quotes.
fn escapes_syntax(text: &str) -> bool {
    text.contains(['‘', '’', '“', '”'])
        || text
            .split('\\')
            .skip(1)
            .any(|rest| rest.starts_with([';', '|', '&', '>', '(', '{', '"', '\'', '$', '\n']))
}

fn is_quoted(source: &str) -> bool {
    let between = |quote| source.strip_prefix(quote).and_then(|rest: &str| rest.strip_suffix(quote));
    between('\'').is_some_and(|text| !text.contains('\''))
        || between('"').is_some_and(|text| !text.contains(['"', '\\']))
}

fn only_reads(program: &str, words: &[Word]) -> bool {
    let sources = || words.iter().map(|word| &*word.source);
    let code = || sources().filter(|source| !is_quoted(source));
    if code().any(|source| escapes_syntax(source) || source.contains(['(', '`'])) {
        return false;
    }
    // Without a block, this one calls the method that it is given.
    if program == "ForEach-Object" && !sources().next().is_some_and(|source| source.starts_with('{')) {
        return false;
    }
    let compares = |source: &str| {
        let token = source.trim_start_matches('{').trim_end_matches('}');
        let name = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '_');
        let size = token.trim_end_matches(['K', 'M', 'G', 'B', 'k', 'm', 'g', 'b']).parse::<u64>().is_ok();
        token.is_empty() || size || is_quoted(token) || token.strip_prefix(['$', '-']).is_some_and(name)
    };
    code().skip_while(|source| !source.contains('{')).all(compares)
}

fn writer(call: &Call) -> Effect {
    let (mut paths, mut destination, mut positional) = (None, None, Vec::new());
    let (mut tree, mut doubt) = (false, false);
    let mut words = call.words.iter();
    while let Some(word) = words.next() {
        match word.text.to_ascii_lowercase().as_str() {
            "-path" | "-literalpath" | "-filepath" => paths = words.next(),
            "-destination" | "-newname" => destination = words.next(),
            "-value" | "-encoding" | "-itemtype" | "-type" | "-erroraction" | "-inputobject" => {
                words.next();
            }
            "-recurse" | "-r" => tree = true,
            "-force" | "-append" | "-nonewline" | "-notypeinformation" => {}
            other if other.starts_with('-') => doubt = true,
            _ => positional.push(word),
        }
    }
    let mut positional = positional.into_iter();
    let paths = paths.or_else(|| positional.next()).map(windows_paths).unwrap_or_default();
    doubt |= paths.is_empty()
        || !only_reads(call.program, call.words)
        || call.words.iter().any(|word| word.text.ends_with(','));
    let mut destination = destination.or_else(|| positional.next()).map(windows_paths).unwrap_or_default();
    let writes = match call.program {
        "Rename-Item" => {
            let dir = paths.first().and_then(|path| path.text.rsplit_once('/')).map_or(".", |(dir, _)| dir);
            destination
                .iter_mut()
                .for_each(|name| name.text = crate::gate::shell::target::join(dir, &name.text));
            Writes::of(paths.iter().chain(&destination), true)
        }
        "Move-Item" => transfer("mv", &[paths, destination].concat()),
        "Copy-Item" => transfer(
            "cp",
            &[vec![Word::literal(if tree { "-r" } else { "--" })], paths, destination].concat(),
        ),
        _ => Writes::of(&paths, tree),
    };
    call.writes(writes.and_unseen(doubt))
}

fn windows_paths(word: &Word) -> Vec<Word> {
    if word.unknown_from.is_some() {
        return vec![word.clone()];
    }
    let path = |text: &str| {
        let text = text.trim_matches(['\'', '"']).replace('\\', "/");
        let word = if text.contains(['*', '?']) { Word::glob(&text) } else { Word::literal(&text) };
        Word { in_home: text.starts_with("~/"), ..word }
    };
    if is_quoted(&word.source) {
        vec![path(&word.source)]
    } else {
        word.source.split(',').map(path).collect()
    }
}
