//! JSON banks: records within levels, ids and other records.
