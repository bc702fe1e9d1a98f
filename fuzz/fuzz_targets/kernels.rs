//! The vector paths against the scalar ones: the rule check, the solution check and the solver.
#![no_main]

use sudokulint::{Backend, Checker, Code, Kind, Proof};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [choice, edits @ ..] = bytes else { return };
    let (rows, columns) = [
        (3, 3),
        (3, 3),
        (2, 2),
        (2, 3),
        (3, 2),
        (2, 4),
        (3, 4),
        (4, 4),
    ][usize::from(choice % 8)];
    let (order, marks) = (rows * columns, b".123456789ABCDEFG");
    let cell = |index: usize| {
        marks[1 + (index / order % rows * columns + index / order / rows + index) % order]
    };
    let solution: Vec<u8> = (0..order * order).map(cell).collect();

    // Each record is a sound pair, with a few of the input's bytes as edits.
    let mut text = b"puzzle,solution\n".to_vec();
    for edits in edits.chunks(14).take(130) {
        let is_clue = |index: usize| edits[index / 8 % edits.len()] >> (index % 8) & 1 == 1;
        let puzzle = (0..solution.len()).map(|index| {
            if is_clue(index) {
                solution[index]
            } else {
                b'.'
            }
        });
        let mut pair = [puzzle.collect(), solution.clone()];
        if let [.., side @ 0..128, place, value] = *edits {
            pair[usize::from(side % 2)][usize::from(place) % solution.len()] =
                marks[usize::from(value) % (order + 1)];
        }
        text.extend([&pair[0], &b","[..], &pair[1], b"\n"].concat());
    }

    let mut checker = Checker::new().threads(1).size(order).allow_empty(true);
    checker = match choice / 8 % 4 {
        0 => checker.kind(Kind::Latin),
        1 if order <= 9 => checker.box_size(rows, columns).proof(Proof::UniqueSolution),
        _ => checker.box_size(rows, columns),
    };
    let codes = |backend: Backend| -> Vec<(Option<u64>, Code)> {
        let report = checker.clone().backend(backend).check_bytes(&text).unwrap();
        report
            .findings()
            .map(Result::unwrap)
            .map(|finding| (finding.line(), finding.code()))
            .collect()
    };
    let all: Vec<_> = Backend::available().into_iter().map(codes).collect();
    assert!(all.iter().all(|codes| *codes == all[0]));
});
