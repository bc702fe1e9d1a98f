//! `sudokulint._native`: carries data between Python and the engine. It judges nothing itself.
//!
//! The public functions, with their defaults and documentation, are in `python/sudokulint`.

mod arrow;
mod boards;
mod data;
mod grade;
mod objects;
mod run;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;
    use pyo3::types::{PyByteArray, PyBytes};
    use sudokulint::Matrix;
    use sudokulint::embed::{self, Grids, Source};

    #[pymodule_export]
    use crate::arrow::Chunks;
    use crate::boards::few_boards;
    use crate::data::Data;
    #[pymodule_export]
    use crate::grade::{Grade, Grader};
    use crate::run::{Named, interruptibly, options, raise, warn};

    type Object<'py> = Bound<'py, PyAny>;
    /// Numbers in this machine's byte order, for NumPy to view.
    type Numbers<'py> = Bound<'py, PyByteArray>;
    type PackedGrids<'py> = (Bound<'py, PyBytes>, Numbers<'py>, Vec<String>);

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MALFORMED: i64 = embed::MALFORMED;
    #[pymodule_export]
    const UNDECIDED: i64 = embed::UNDECIDED;

    fn numbers<'py>(py: Python<'py>, values: &[impl bytemuck::Pod]) -> Numbers<'py> {
        PyByteArray::new(py, bytemuck::cast_slice(values))
    }

    fn packed(py: Python<'_>, grids: Grids) -> PackedGrids<'_> {
        let bytes = PyBytes::new(py, &grids.bytes);
        (bytes, numbers(py, &grids.lengths), grids.symbols)
    }

    /// Runs a job of the engine on a source, with any further arguments, and issues its warnings.
    macro_rules! run {
        ($job:ident($object:ident $(, $argument:expr)*), $named:ident) => {{
            let (py, data) = ($object.py(), Data::new($object)?);
            let source = data.source();
            warn(py, interruptibly(py, &$named, source.is_small(), |options, caller| {
                embed::$job(source, $($argument,)* options, caller)
            })?)?
        }};
        ($job:ident($object:ident; $partner:ident), $named:ident) => {{
            let partner = $partner.map(Data::new).transpose()?;
            let (py, data) = ($object.py(), Data::new($object)?);
            let (source, partner) = (data.source(), partner.as_ref().map(Data::source));
            let is_small = source.is_small() && partner.as_ref().is_none_or(Source::is_small);
            warn(py, interruptibly(py, &$named, is_small, |options, caller| {
                embed::$job(source, partner, options, caller)
            })?)?
        }};
    }

    #[pyclass(frozen)]
    struct Checked(embed::Checked);

    #[pymethods]
    impl Checked {
        fn parts<'py>(&self, py: Python<'py>) -> Numbers<'py> {
            numbers(py, self.0.parts())
        }

        fn render(&self, py: Python<'_>, format: &str, limit: Option<u64>) -> PyResult<String> {
            let rendered = py.detach(|| self.0.render(format.parse()?, limit));
            rendered.map_err(|error| raise(py, error))
        }
    }

    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| sudokulint::cli::main(arguments))
    }

    #[pyfunction]
    fn code_names() -> Vec<&'static str> {
        embed::code_names()
    }

    #[pyfunction]
    fn has_nested_records(json: &[u8]) -> bool {
        embed::has_nested_records(json)
    }

    #[pyfunction]
    fn is_role_name(name: &str) -> bool {
        embed::is_role_name(name)
    }

    #[pyfunction]
    fn check(
        source: &Object<'_>,
        solutions: Option<&Object<'_>>,
        named: Named,
    ) -> PyResult<Checked> {
        Ok(Checked(run!(check(source; solutions), named)))
    }

    #[pyfunction]
    fn export(
        source: &Object<'_>,
        solutions: Option<&Object<'_>>,
        named: Named,
    ) -> PyResult<Checked> {
        Ok(Checked(run!(export(source; solutions), named)))
    }

    #[pyfunction]
    fn split(
        source: &Object<'_>,
        solutions: Option<&Object<'_>>,
        named: Named,
    ) -> PyResult<Checked> {
        Ok(Checked(run!(split(source; solutions), named)))
    }

    #[pyfunction]
    fn settle(source: &Object<'_>, named: Named) -> PyResult<Vec<(&'static str, String)>> {
        Ok(run!(settle(source), named))
    }

    #[pyfunction]
    fn is_valid<'py>(source: &Object<'py>, named: Named) -> PyResult<Numbers<'py>> {
        Ok(numbers(source.py(), &run!(is_valid(source), named)))
    }

    #[pyfunction]
    fn are_valid_classic<'py>(boards: &Object<'py>) -> Option<Numbers<'py>> {
        Some(numbers(
            boards.py(),
            &embed::are_valid_classic(&few_boards(boards)?)?,
        ))
    }

    #[pyfunction]
    fn judge<'py>(
        source: &Object<'py>,
        named: Named,
    ) -> PyResult<(Numbers<'py>, PackedGrids<'py>, Numbers<'py>)> {
        let (py, (codes, keys, ratings)) = (source.py(), run!(judge(source), named));
        Ok((numbers(py, &codes), packed(py, keys), numbers(py, &ratings)))
    }

    #[pyfunction]
    fn rate<'py>(source: &Object<'py>, named: Named) -> PyResult<Numbers<'py>> {
        Ok(numbers(source.py(), &run!(rate(source), named)))
    }

    #[pyfunction]
    fn count_solutions<'py>(
        source: &Object<'py>,
        limit: u64,
        named: Named,
    ) -> PyResult<Numbers<'py>> {
        let counts = run!(count_solutions(source, limit), named);
        Ok(numbers(source.py(), &counts))
    }

    #[pyfunction]
    fn solve<'py>(source: &Object<'py>, named: Named) -> PyResult<PackedGrids<'py>> {
        Ok(packed(source.py(), run!(solve(source), named)))
    }

    #[pyfunction]
    fn canonical<'py>(source: &Object<'py>, named: Named) -> PyResult<PackedGrids<'py>> {
        Ok(packed(source.py(), run!(canonical(source), named)))
    }

    #[pyfunction]
    fn score<'py>(
        source: &Object<'py>,
        predictions: Option<&Object<'py>>,
        named: Named,
    ) -> PyResult<(String, Numbers<'py>)> {
        let graded = run!(score(source; predictions), named);
        Ok((graded.json, numbers(source.py(), &graded.grades)))
    }

    #[pyfunction]
    fn generate(py: Python<'_>, count: u64, seed: u64, named: Named) -> PyResult<String> {
        let text = interruptibly(py, &named, false, |options, caller| {
            embed::generate(count, seed, options, caller)
        })?;
        Ok(String::from_utf8(text)?)
    }

    #[pyfunction]
    fn construct(
        py: Python<'_>,
        matrix: Option<&str>,
        is_magic: bool,
        seed: Option<u64>,
        named: Named,
    ) -> PyResult<Vec<String>> {
        let grid = embed::construct(matrix, is_magic, seed, &options(py, &named)?);
        let grid = grid.map_err(|error| raise(py, error))?;
        Ok(grid.entries().map(String::from).collect())
    }

    /// The order, the classes and the sum.
    #[pyfunction]
    fn classify(
        py: Python<'_>,
        text: &str,
    ) -> PyResult<(usize, Vec<&'static str>, Option<String>)> {
        let matrix: Matrix = text.parse().map_err(|error| raise(py, error))?;
        let found = matrix.classify().map_err(|error| raise(py, error))?;
        let classes = found.classes().iter().map(|class| class.name()).collect();
        Ok((matrix.rows(), classes, found.sum().map(String::from)))
    }
}
