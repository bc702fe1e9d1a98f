//! A record's own rules, from the values that hold them.
//!
//! ```text
//! nested    any text as words within brackets
//! map       one label a cell                     111222333...
//! lists     the cells of each cage or region     [{"sum": 3, "cells": ["r1c1", "r1c2"]}, ...]
//! named     the names of rules                   diagonal, anti-knight
//! role      what a field's name says
//! columns   what the options say
//! assemble  a record's values                    -> a rule set
//! solo      the regions and cages of a game id
//! marks     a line of pencil marks
//! ```

mod assemble;
mod columns;
mod lists;
mod map;
pub(super) mod marks;
mod named;
mod nested;
mod role;
pub(super) mod solo;

pub(super) use assemble::{Given, assemble, order_of_cages};
pub(crate) use columns::RuleColumns;
pub(super) use map::{is_region_map, may_be_map};
pub(super) use named::{Names, is_no_rule, is_rule_name};
pub(super) use role::switch_state;
pub(crate) use role::{RuleRole, Trust};
