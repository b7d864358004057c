//! The list of a view's values, which are the numbers that belong to no entity: the player's own
//! state, the clock, the score and the like.

use gloam_netcode::VALUES;

use super::number::Number;

/// A type whose fields travel as the values of a view. A test checks that each mode's list fits.
pub(crate) trait ValueFields: Default {
    /// Passes each field to the visitor, with its name, in the order of the view's values. A change
    /// costs fewer bits near the start, so the fields that change most often should come first.
    fn visit(&mut self, visitor: &mut impl ValueVisitor);

    /// Returns the listed fields as numbers, followed by zeros.
    fn into_values(mut self) -> [i32; VALUES] {
        let mut writer = ValueWriter { values: [0; VALUES], index: 0 };
        self.visit(&mut writer);
        writer.values
    }

    /// Reads the listed fields, and leaves the others at their defaults. The numbers come from the
    /// network, so the caller must check any field that has a limited range.
    #[inline]
    fn from_values(values: &[i32; VALUES]) -> Self {
        let mut fields = Self::default();
        fields.visit(&mut ValueReader { values, index: 0 });
        fields
    }

    /// Returns the name of each value, in order.
    fn names() -> Vec<&'static str> {
        let mut collector = NameCollector { names: Vec::new() };
        Self::default().visit(&mut collector);
        collector.names
    }
}

/// One pass over a list of fields, which writes them, reads them or collects their names.
pub(crate) trait ValueVisitor {
    fn field<T: Number>(&mut self, name: &'static str, field: &mut T);
}

struct ValueWriter {
    values: [i32; VALUES],
    index: usize,
}

impl ValueVisitor for ValueWriter {
    fn field<T: Number>(&mut self, _name: &'static str, field: &mut T) {
        self.values[self.index] = field.to_number();
        self.index += 1;
    }
}

struct ValueReader<'a> {
    values: &'a [i32; VALUES],
    index: usize,
}

impl ValueVisitor for ValueReader<'_> {
    fn field<T: Number>(&mut self, _name: &'static str, field: &mut T) {
        *field = T::from_number(self.values[self.index]);
        self.index += 1;
    }
}

struct NameCollector {
    names: Vec<&'static str>,
}

impl ValueVisitor for NameCollector {
    fn field<T: Number>(&mut self, name: &'static str, _field: &mut T) {
        self.names.push(name);
    }
}
