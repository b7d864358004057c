//! The shape of an answer, in the part of JSON Schema that strict structured outputs accept.

use std::fmt;
use std::ops::RangeInclusive;

use serde::de::{self, DeserializeOwned, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserializer, Serialize, Serializer, forward_to_deserialize_any};

/// A schema serialises as JSON Schema. It also prints as a short sketch for the prompt, since some
/// servers enforce a schema without showing it to the model.
#[derive(Clone, Debug)]
pub(crate) enum Schema {
    /// A model writes the fields in this order, so each may build on those before it.
    Object(Vec<(&'static str, Schema)>),
    List(Box<Schema>, RangeInclusive<usize>),
    OneOf(Vec<String>),
    Integer(RangeInclusive<i32>),
    Text {
        hint: &'static str,
        pattern: &'static str,
    },
}

impl Schema {
    /// One sentence, well within the 200 characters that the rules allow.
    pub fn sentence(hint: &'static str) -> Self {
        Self::Text { hint, pattern: r#"^[^"\\\n\r\t.!?{}]{20,170}[.!?]$"# }
    }

    pub fn one_of(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut distinct = Vec::new();
        for word in words.into_iter().map(Into::into) {
            if !distinct.contains(&word) {
                distinct.push(word);
            }
        }
        Self::OneOf(distinct)
    }

    /// A choice among the variants of an enum.
    pub fn variants<T: DeserializeOwned>() -> Self {
        Self::one_of(variant_names::<T>().iter().copied())
    }

    /// Rotates a list of choices to the left. Other schemas are unchanged.
    pub fn rotated(mut self, steps: usize) -> Self {
        if let Self::OneOf(words) = &mut self {
            let steps = steps.checked_rem(words.len()).unwrap_or(0);
            words.rotate_left(steps);
        }
        self
    }
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self {
            Self::Object(fields) => {
                let names: Vec<_> = fields.iter().map(|(name, _)| name).collect();
                map.serialize_entry("type", "object")?;
                map.serialize_entry("properties", &InOrder(fields))?;
                map.serialize_entry("required", &names)?;
                map.serialize_entry("additionalProperties", &false)?;
            }
            Self::List(item, length) => {
                map.serialize_entry("type", "array")?;
                map.serialize_entry("items", item)?;
                map.serialize_entry("minItems", length.start())?;
                map.serialize_entry("maxItems", length.end())?;
            }
            Self::OneOf(words) => {
                map.serialize_entry("type", "string")?;
                map.serialize_entry("enum", words)?;
            }
            Self::Integer(range) => {
                map.serialize_entry("type", "integer")?;
                map.serialize_entry("minimum", range.start())?;
                map.serialize_entry("maximum", range.end())?;
            }
            Self::Text { pattern, .. } => {
                map.serialize_entry("type", "string")?;
                map.serialize_entry("pattern", pattern)?;
            }
        }
        map.end()
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Object(fields) => {
                let fields = fields.iter().map(|(name, field)| format!("\"{name}\": {field}"));
                write!(f, "{{{}}}", fields.collect::<Vec<_>>().join(", "))
            }
            Self::List(item, length) => write!(f, "[up to {} of {item}]", length.end()),
            Self::OneOf(words) => write!(f, "\"{}\"", words.join("|")),
            Self::Integer(range) => write!(f, "{} to {}", range.start(), range.end()),
            Self::Text { hint, .. } => f.write_str(hint),
        }
    }
}

struct InOrder<'a>(&'a [(&'static str, Schema)]);

impl Serialize for InOrder<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, field)| (name, field)))
    }
}

/// The words that stand for the variants of an enum in content files.
pub(crate) fn variant_names<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut names: &[&str] = &[];
    _ = T::deserialize(VariantNames(&mut names));
    names
}

/// A deserializer that only records the variant names that an enum passes to it.
struct VariantNames<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for VariantNames<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("there is nothing to read"))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = variants;
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
