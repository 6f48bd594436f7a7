//! A host's tool call as a read, a write, a shell command or something else.

use super::Tool;
use super::fields::Fields;
use crate::gate::shell::patch_paths;

/// Argument names across all hosts. A call that carries several paths has each of them checked.
const PATH_KEYS: [&str; 5] = ["file_path", "filePath", "path", "notebook_path", "target_notebook"];
const PATCH_KEYS: [&str; 4] = ["command", "patchText", "patch", "input"];
const OLD_KEYS: [&str; 3] = ["old_string", "oldString", "old_str"];
const NEW_KEYS: [&str; 3] = ["new_string", "newString", "new_str"];
const CONTENT_KEYS: [&str; 2] = ["content", "file_text"];
const DIR_KEYS: [&str; 4] = ["dir_path", "workdir", "working_directory", "cwd"];

const OUR_TOOLS: [&str; 8] = ["status", "resume", "freeze", "done", "gate", "task", "search", "incident"];

/// One host's tool names, separated by spaces. A name that ends in `*` is a prefix.
pub(super) struct Tools {
    pub read: &'static str,
    pub write: &'static str,
    pub shell: &'static str,
    /// What the host puts before the names of our MCP server's tools.
    pub our_prefix: Option<&'static str>,
}

impl Tools {
    /// The call whose arguments are under `key`: an object, that object as a string, or a bare patch.
    pub fn call(&self, name: String, holder: &Fields, key: &str) -> Tool {
        let Some(text) = holder.text(key) else {
            return self.classify(name, &holder.object(key), None);
        };
        match Fields::parse(text.as_bytes()) {
            Ok(arguments) => self.classify(name, &arguments, None),
            Err(_) => self.classify(name, &Fields::default(), Some(&text)),
        }
    }

    fn classify(&self, name: String, arguments: &Fields, patch: Option<&str>) -> Tool {
        if listed(self.shell, &name) {
            return match arguments.text("command") {
                Some(command) => Tool::Shell { command, dir: arguments.first_text(&DIR_KEYS) },
                None => Tool::Other { name },
            };
        }
        if listed(self.write, &name) {
            // Copilot's `str_replace_editor` also reads.
            if name == "str_replace_editor" && arguments.is("command", "view") {
                return Tool::Read;
            }
            let patches = PATCH_KEYS.iter().filter_map(|key| arguments.text(key));
            let mut paths: Vec<_> = PATH_KEYS.iter().filter_map(|key| arguments.text(key)).collect();
            paths.extend(patches.flat_map(|patch| patch_paths(&patch)));
            paths.extend(patch.into_iter().flat_map(patch_paths));
            return rewrite(&paths, arguments).unwrap_or(Tool::Write { paths });
        }
        if listed(self.read, &name) {
            return Tool::Read;
        }
        match self.our_prefix.and_then(|prefix| name.strip_prefix(prefix)) {
            Some(tool) if OUR_TOOLS.contains(&tool) => {
                Tool::Ours { tool: tool.into(), role: arguments.text("role") }
            }
            _ => Tool::Other { name },
        }
    }
}

/// Other files' contents are never copied out of the payload.
fn rewrite(paths: &[String], arguments: &Fields) -> Option<Tool> {
    let [path] = paths else { return None };
    path.strip_suffix(".md")?.rsplit(['/', '\\']).nth(1).filter(|folder| *folder == "tasks")?;
    let old = arguments.first_text(&OLD_KEYS);
    let new =
        if old.is_some() { arguments.first_text(&NEW_KEYS) } else { arguments.first_text(&CONTENT_KEYS) };
    Some(Tool::Rewrite { path: path.clone(), old, new: new? })
}

fn listed(names: &str, name: &str) -> bool {
    names
        .split(' ')
        .any(|known| known.strip_suffix('*').map_or(known == name, |start| name.starts_with(start)))
}
