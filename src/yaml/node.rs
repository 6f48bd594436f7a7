//! A document as a tree, read in two passes: its shape, within limits, then its scalars as typed.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, Visitor};

use super::{MAX_DEPTH, TOO_DEEP};

pub(super) const DUPLICATE: &str = "is given twice";
pub(super) const ALIASES: &str = "aliases repeat too much text";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// A list's items, or else the node itself, as texts. `- fix: this` is a map only by accident.
    pub fn texts(&self) -> Vec<String> {
        match self {
            Self::Null => Vec::new(),
            Self::Text(text) => vec![text.clone()],
            Self::List(items) => items.iter().map(|item| item.texts().join(", ")).collect(),
            Self::Map(entries) => {
                entries.iter().map(|(key, value)| format!("{key}: {}", value.texts().join(", "))).collect()
            }
        }
    }
}

/// Reads a tree whose texts are left empty. `budget` is how far aliases may still expand it.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    pub depth: usize,
    pub budget: &'a Cell<usize>,
}

impl Shape<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.budget.set(self.budget.get().checked_sub(bytes + 1).ok_or_else(|| E::custom(ALIASES))?);
        Ok(())
    }

    fn inside<E: de::Error>(self) -> Result<Self, E> {
        self.spend(0)?;
        if self.depth == MAX_DEPTH {
            return Err(E::custom(TOO_DEEP));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Shape<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! as_text {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E: de::Error>(self, _: $type) -> Result<Node, E> {
            self.visit_str("")
        }
    )*};
}

impl<'de> Visitor<'de> for Shape<'_> {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text, a list or a map")
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.spend(0).map(|()| Node::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.spend(text.len()).map(|()| Node::Text(String::new()))
    }

    as_text!(visit_bool: bool, visit_i64: i64, visit_u64: u64);
    as_text!(visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_enum<A: EnumAccess<'de>>(self, _: A) -> Result<Node, A::Error> {
        Err(de::Error::custom("a value that starts with `!` would lose its first word"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let inside = self.inside()?;
        let items = std::iter::from_fn(|| list.next_element_seed(inside).transpose());
        items.collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let inside = self.inside()?;
        let (mut seen, mut entries) = (BTreeSet::new(), Vec::new());
        while let Some(key) = map.next_key_seed(NewKey(&mut seen))? {
            self.spend(key.len())?;
            entries.push((key, map.next_value_seed(inside)?));
        }
        Ok(Node::Map(entries))
    }
}

/// Objects while the parser is still at the key, so that the error has the key's line.
struct NewKey<'a>(&'a mut BTreeSet<String>);

impl<'de> DeserializeSeed<'de> for NewKey<'_> {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for NewKey<'_> {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<String, E> {
        if self.0.insert(key.into()) {
            Ok(key.into())
        } else {
            Err(E::custom(format!("`{key}` {DUPLICATE}")))
        }
    }
}

/// Fills in a shape. Only when asked for a string does the library leave `1.10` alone.
pub(super) struct AsTyped<'a>(pub &'a Node);

impl<'de> DeserializeSeed<'de> for AsTyped<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        match self.0 {
            Node::Null => de::IgnoredAny::deserialize(deserializer).map(|_| Node::Null),
            Node::Text(_) => String::deserialize(deserializer).map(Node::Text),
            Node::List(_) | Node::Map(_) => deserializer.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for AsTyped<'_> {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let shapes = if let Node::List(shapes) = self.0 { &shapes[..] } else { &[] };
        let items = shapes.iter().filter_map(|shape| list.next_element_seed(AsTyped(shape)).transpose());
        items.collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let shapes = if let Node::Map(shapes) = self.0 { &shapes[..] } else { &[] };
        let entries = shapes.iter().filter_map(|(_, shape)| {
            map.next_entry_seed(std::marker::PhantomData, AsTyped(shape)).transpose()
        });
        entries.collect::<Result<_, _>>().map(Node::Map)
    }
}
