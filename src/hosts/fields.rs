//! A JSON object whose values stay unparsed until asked for, so a huge file body is never copied.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::{Error, Result};

#[derive(Default)]
pub(super) struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn parse(mut bytes: &'a [u8]) -> Result<Self> {
        // Cursor on Windows sends one or two.
        while let Some(rest) = bytes.strip_prefix("\u{feff}".as_bytes()) {
            bytes = rest;
        }
        serde_json::from_slice(bytes)
            .map(Self)
            .map_err(|error| Error::failed(format!("the hook's input is not a JSON object: {error}")))
    }

    /// Whether the key is there and not null.
    pub fn has(&self, key: &str) -> bool {
        self.0.get(key).is_some_and(|value| value.get() != "null")
    }

    /// `None` if the key is missing or holds another type.
    pub fn get<T: Deserialize<'a>>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.0.get(key)?.get()).ok()
    }

    /// Hosts send an empty string for a value that they lack, so that is `None` too.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get::<String>(key).filter(|text| !text.is_empty())
    }

    pub fn first_text(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.text(key))
    }

    pub fn required(&self, keys: &[&str]) -> Result<String> {
        self.first_text(keys)
            .ok_or_else(|| Error::failed(format!("the hook's input has no `{}`", keys.join("` or `"))))
    }

    pub fn is(&self, key: &str, word: &str) -> bool {
        self.get::<&str>(key) == Some(word)
    }

    pub fn path(&self, key: &str) -> Option<PathBuf> {
        self.text(key).map(PathBuf::from)
    }

    pub fn number(&self, key: &str) -> Option<u64> {
        self.get(key)
    }

    /// Empty if the key holds no object.
    pub fn object(&self, key: &str) -> Self {
        Self(self.get(key).unwrap_or_default())
    }

    pub fn objects(&self, key: &str) -> Vec<Self> {
        self.get::<Vec<_>>(key).unwrap_or_default().into_iter().map(Self).collect()
    }
}

/// A quick look that spares most payloads a parse: inside a JSON string the quotes would be escaped.
pub(super) fn mentions(json: &[u8], quoted: &str) -> bool {
    memchr::memmem::find(json, quoted.as_bytes()).is_some()
}
