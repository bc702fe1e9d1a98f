//! Writes the figures of `bench`.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::Style;
use super::terminal::{Align, Table};
use crate::simd::Backend;
use crate::support::escape::printable;

/// Records a second. `None` where a job cannot be done on all of the collection's grids.
#[derive(Debug)]
pub(crate) struct Rates {
    pub records: u64,
    pub bytes: u64,
    pub threads: usize,
    pub read: f64,
    pub rules: Vec<(Backend, f64)>,
    pub unique_solution: Option<f64>,
    pub canon: Option<f64>,
}

pub(crate) struct Benchmark {
    pub cpu: String,
    /// The one that solves and canonicalises.
    pub backend: Backend,
    pub collections: Vec<(String, Rates)>,
}

impl Benchmark {
    fn threads(&self) -> Option<usize> {
        self.collections.first().map(|(_, rates)| rates.threads)
    }

    pub fn to_json(&self) -> Value {
        let collection = |(path, rates): &(String, Rates)| {
            let rules: Map<_, _> = rates
                .rules
                .iter()
                .map(|(backend, rate)| (backend.to_string(), rate.round().into()))
                .collect();
            json!({
                "path": path,
                "records": rates.records,
                "bytes": rates.bytes,
                "records_per_second": {
                    "read": rates.read.round(),
                    "rules": rules,
                    "unique-solution": rates.unique_solution.map(f64::round),
                    "canon": rates.canon.map(f64::round),
                },
            })
        };
        json!({
            "schema": 1,
            "version": env!("CARGO_PKG_VERSION"),
            "cpu": self.cpu,
            "threads": self.threads(),
            "backend": self.backend.name(),
            "collections": self.collections.iter().map(collection).collect::<Value>(),
        })
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        if let Some(threads) = self.threads() {
            writeln!(out, "CPU: {}; threads: {threads}", printable(&self.cpu))?;
        }
        for (path, rates) in &self.collections {
            let Rates { records, bytes, .. } = *rates;
            writeln!(
                out,
                "\n{}: {records} records, {bytes} bytes",
                printable(path)
            )?;
            let mut table = Table::new([Align::Left, Align::Right, Align::Right]);
            table.row(["", "records/s", "MB/s"]);
            let megabytes = bytes as f64 / records.max(1) as f64 / 1e6;
            let mut add = |job: &str, rate: Option<f64>| {
                let [records, megabytes] = match rate {
                    Some(rate) => [format!("{rate:.0}"), format!("{:.1}", rate * megabytes)],
                    None => ["not for these grids".into(), String::new()],
                };
                table.row([format!("  {job}"), records, megabytes]);
            };
            add("bare read", Some(rates.read));
            for (backend, rate) in &rates.rules {
                add(&format!("rule check, {backend}"), Some(*rate));
            }
            let backend = self.backend;
            add(
                &format!("unique solution, {backend}"),
                rates.unique_solution,
            );
            add(&format!("canonical form, {backend}"), rates.canon);
            table.write(Style::default(), out)?;
        }
        Ok(())
    }
}
