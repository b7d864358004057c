//! Makes a random value of any type that serde can deserialize, so that no message needs a sample
//! written by hand. It works as a deserializer that draws random numbers instead of reading input.

use gloam_rules::SeededRng;
use rand::RngExt;
use serde::de::value::Error;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error as _, IntoDeserializer,
    MapAccess, SeqAccess, VariantAccess, Visitor,
};

/// The length of every list and map. It is 4 because a species must have exactly four moves.
const COLLECTION_LENGTH: usize = 4;

pub fn random_value<T: DeserializeOwned>(rng: &mut SeededRng) -> T {
    T::deserialize(RandomSource { rng }).unwrap()
}

struct RandomSource<'a> {
    rng: &'a mut SeededRng,
}

/// The `count` remaining items of a list or a map, or the `count` variants of an enum.
struct Items<'a> {
    rng: &'a mut SeededRng,
    count: usize,
}

/// Writes serde's methods whose last argument is a visitor, each from one line.
macro_rules! visitor_methods {
    ($self:ident, $visitor:ident; $($method:ident($($name:tt: $type:ty),*) => $value:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(
            $self,
            $($name: $type,)*
            $visitor: V,
        ) -> Result<V::Value, Error> {
            $value
        }
    )*};
}

type Names = &'static [&'static str];

impl<'de> Deserializer<'de> for RandomSource<'_> {
    type Error = Error;

    visitor_methods! { self, visitor;
        deserialize_bool() => visitor.visit_bool(self.rng.random()),
        deserialize_u8() => visitor.visit_u8(self.rng.random()),
        deserialize_u16() => visitor.visit_u16(self.rng.random()),
        deserialize_u32() => visitor.visit_u32(self.rng.random()),
        deserialize_u64() => visitor.visit_u64(self.rng.random::<u32>().into()),
        deserialize_i8() => visitor.visit_i8(self.rng.random()),
        deserialize_i16() => visitor.visit_i16(self.rng.random()),
        deserialize_i32() => visitor.visit_i32(self.rng.random()),
        deserialize_i64() => visitor.visit_i64(self.rng.random()),
        deserialize_string() => visitor.visit_string(format!("w{}", self.rng.random::<u8>())),
        deserialize_str() => self.deserialize_string(visitor),
        deserialize_option() => {
            if self.rng.random() { visitor.visit_some(self) } else { visitor.visit_none() }
        },
        deserialize_seq() => visitor.visit_seq(Items { rng: self.rng, count: COLLECTION_LENGTH }),
        deserialize_map() => visitor.visit_map(Items { rng: self.rng, count: COLLECTION_LENGTH }),
        deserialize_tuple(length: usize) => {
            visitor.visit_seq(Items { rng: self.rng, count: length })
        },
        deserialize_newtype_struct(_: &str) => visitor.visit_newtype_struct(self),
        deserialize_struct(_: &str, fields: Names) => self.deserialize_tuple(fields.len(), visitor),
        deserialize_enum(_: &str, variants: Names) => {
            visitor.visit_enum(Items { rng: self.rng, count: variants.len() })
        },
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("a message holds a new kind of value: add a method for it"))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        f32 f64 char bytes byte_buf unit unit_struct tuple_struct identifier ignored_any
    }
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.count.checked_sub(1) else { return Ok(None) };
        self.count = left;
        seed.deserialize(RandomSource { rng: self.rng }).map(Some)
    }
}

impl<'de> MapAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(RandomSource { rng: self.rng })
    }
}

/// Chooses one of the variants at random.
impl<'de, 'a> EnumAccess<'de> for Items<'a> {
    type Error = Error;
    type Variant = RandomSource<'a>;

    fn variant_seed<V: DeserializeSeed<'de>>(
        self,
        seed: V,
    ) -> Result<(V::Value, RandomSource<'a>), Error> {
        let index: u32 = self.rng.random_range(0..self.count as u32);
        seed.deserialize(index.into_deserializer())
            .map(|variant| (variant, RandomSource { rng: self.rng }))
    }
}

impl<'de> VariantAccess<'de> for RandomSource<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }

    visitor_methods! { self, visitor;
        tuple_variant(length: usize) => self.deserialize_tuple(length, visitor),
        struct_variant(fields: Names) => self.deserialize_tuple(fields.len(), visitor),
    }
}
