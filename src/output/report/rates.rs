//! Writes the figures of `bench`.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::engine::Rates;
use crate::simd::Backend;
use crate::support::escape::printable;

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
            writeln!(
                out,
                "\n{}: {} records, {} bytes",
                printable(path),
                rates.records,
                rates.bytes
            )?;
            writeln!(out, "  {:<26}{:>12}{:>10}", "", "records/s", "MB/s")?;
            let rules = rates
                .rules
                .iter()
                .map(|(backend, rate)| (format!("rule check, {backend}"), Some(*rate)));
            let rest = [
                ("unique solution", rates.unique_solution),
                ("canonical form", rates.canon),
            ];
            let rest = rest.map(|(job, rate)| (format!("{job}, {}", self.backend), rate));
            for (job, rate) in [("bare read".to_owned(), Some(rates.read))]
                .into_iter()
                .chain(rules)
                .chain(rest)
            {
                let megabytes =
                    |rate: f64| rate * rates.bytes as f64 / rates.records.max(1) as f64 / 1e6;
                match rate {
                    Some(rate) => {
                        writeln!(out, "  {job:<26}{rate:>12.0}{:>10.1}", megabytes(rate))?
                    }
                    None => writeln!(out, "  {job:<26}  not at this shape")?,
                }
            }
        }
        Ok(())
    }
}
