//! Dense arrays, from a .npy file or from another language's memory.
//!
//! ```text
//! npy       reads a file's header                              -> an array
//! element   reads its values
//! layout    lists the ways in which its axes can hold grids
//! survey    chooses one for numbers, or says what else they are
//! channels  chooses among the one-hot ones
//! symbols   has the schema settle the notation and the roles   -> a plan
//! numbers   reads records of numbers, through `one_hot`        -> batches
//! strings   does all that for strings
//! ```

mod channels;
mod element;
mod layout;
mod npy;
mod numbers;
mod one_hot;
mod strings;
mod survey;
mod symbols;

use std::io;
use std::sync::Arc;

use crate::input::cut::Splitter;
use crate::input::description::Description;
use crate::input::limits::{MAX_RECORD_BYTES, SAMPLE_BYTES, no_grids, refusal};
use crate::input::options::ReadOptions;
use crate::input::piece::Opened;
use crate::input::reader::Reader;
use crate::input::schema::Plan;
use crate::input::source::Content;
use crate::input::tabular::{ArrayType, Storage, Tabular};
use crate::settings::InputFormat;
use layout::Axes;
use numbers::Numbers;
use strings::{Joining, Strings};
use survey::Survey;

pub(super) use element::Element;
pub(super) use npy::Array;
pub(crate) use npy::dimensions;

pub(super) fn open_npy<'a>(content: Content<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    open(npy::open(content)?, options)
}

pub(super) fn open<'a>(mut array: Array<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    let (element, size) = (array.element, array.bytes());
    let axes = Axes::new(&array.dimensions, array.is_batch);
    let window = array.feed.window(SAMPLE_BYTES)?;
    let is_broken = window.is_broken;
    let (mut description, reader) =
        settle(&axes, &array.dimensions, element, window.bytes, options).map_err(|error| {
            if is_broken {
                array.feed.failure()
            } else {
                error
            }
        })?;
    description.size = size;
    Ok(Opened {
        description,
        pieces: Box::new(Splitter::new(array.feed, reader)),
    })
}

fn settle(
    axes: &Axes,
    dimensions: &[u64],
    mut element: Element,
    sample: &[u8],
    options: &ReadOptions,
) -> io::Result<(Description, Arc<dyn Reader>)> {
    let lengths: Vec<_> = dimensions.iter().map(u64::to_string).collect();
    let (shape, stored) = (&format!("({})", lengths.join(", ")), element);
    let storage = |record_bytes| storage(stored, dimensions, record_bytes);
    if !element.is_text() {
        let survey = Survey::new(axes, element, sample, options);
        if !survey.is_text() {
            let layout = survey.layout(shape)?;
            refuse_long_records(layout.record_length() * element.bytes)?;
            let (plan, roles) = symbols::settle(layout, element, sample, options)?;
            let reader = Arc::new(Numbers::new(element, layout, roles));
            let tabular = Tabular::new(
                storage(reader.record_bytes()),
                &[],
                &plan,
                Arc::clone(&reader),
            );
            return Ok((describe(&plan, layout.grids, tabular), reader));
        }
        element = element.as_text();
    }
    match axes.record_length().saturating_mul(element.bytes) {
        0 => {
            return Err(no_grids(format_args!(
                "the array has the shape {shape}, and so no grids"
            )));
        }
        bytes => refuse_long_records(bytes)?,
    }
    let joining = Joining::new(axes, element, sample, options);
    refuse_long_records(joining.record_bytes())?;
    let plan = joining.plan(sample, options)?;
    let tabular = Tabular::new(storage(joining.record_bytes()), &[], &plan, joining);
    Ok((
        describe(&plan, joining.fields, tabular),
        Arc::new(Strings::new(joining, plan)),
    ))
}

fn storage(element: Element, dimensions: &[u64], record_bytes: usize) -> Storage {
    // The whole array may be one record.
    let (length, rest) = (
        (record_bytes / element.bytes) as u64,
        dimensions.get(1..).unwrap_or_default(),
    );
    let is_record = |axes: &&[u64]| {
        axes.iter()
            .try_fold(1, |all: u64, &axis| all.checked_mul(axis))
            == Some(length)
    };
    Storage::Array(ArrayType {
        dtype: element.name(),
        shape: [rest, dimensions]
            .into_iter()
            .find(is_record)
            .unwrap_or(&[length])
            .to_vec(),
    })
}

fn refuse_long_records(bytes: usize) -> io::Result<()> {
    match bytes {
        ..=MAX_RECORD_BYTES => Ok(()),
        _ => Err(refusal(format_args!(
            "a record of the array takes {bytes} bytes, which is more than the limit of 1 MiB"
        ))),
    }
}

/// Records are written out as lines, or as CSV without a header.
fn describe(plan: &Plan, fields: usize, tabular: Tabular) -> Description {
    let mut description = Description {
        tabular,
        ..Description::new(InputFormat::Npy, plan)
    };
    description.tabular.widen(fields, plan);
    if fields > 1 {
        description.framing.form = format!("{} with {fields} columns", InputFormat::Npy);
    } else if plan.notation.alphabet.is_bytewise() {
        description.framing.form = InputFormat::Lines.to_string();
    }
    description
}
