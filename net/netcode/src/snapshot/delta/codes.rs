//! The exponential-Golomb code of each number in a delta.

use crate::bits::Code;

/// How many unchanged values or fields come before a changed one.
pub(super) const NUMBERS_SKIPPED: Code = Code { order: 0 };
/// The difference of a value or a field from the baseline.
pub(super) const NUMBER_CHANGE: Code = Code { order: 5 };
pub(super) const CHANGED_ENTITY_COUNT: Code = Code { order: 2 };
/// How many unchanged entities come before a changed one.
pub(super) const ENTITIES_SKIPPED: Code = Code { order: 1 };
/// The error that is left in each coordinate when one turn does not explain a motion.
pub(super) const POSITION_ERROR: Code = Code { order: 8 };
pub(super) const NEW_ENTITY_COUNT: Code = Code { order: 0 };
/// A new entity's id, relative to the previous new entity.
pub(super) const ID_OFFSET: Code = Code { order: 4 };
/// Each coordinate of a new entity, relative to the previous new entity.
pub(super) const POSITION_OFFSET: Code = Code { order: 14 };
