//! A Latin square or a large Sudoku, and a disguise of it, must get one canonical form.
#![no_main]

use sudokulint::{Grid, Kind, Shape};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [choice, turn, clues @ ..] = bytes else {
        return;
    };
    let shape = match usize::from(*choice) {
        choice @ ..128 => Shape::new(Kind::Latin, 1 + choice % 16),
        choice => Shape::sudoku(2 + choice % 3, 4),
    };
    let (shape, turn) = (shape.unwrap(), usize::from(*turn));
    let (order, (height, width)) = (shape.order(), shape.box_size().unwrap_or((1, 1)));

    // Each three bytes are a clue, if that fits.
    let mut entries: Vec<[usize; 3]> = Vec::new();
    for clue in clues.as_chunks::<3>().0 {
        let [row, column, symbol] = clue.map(|byte| usize::from(byte) % order);
        let clashes = |&[r, c, s]: &[usize; 3]| {
            let shares_box = (r / height, c / width) == (row / height, column / width);
            (r, c) == (row, column) || (s == symbol && (r == row || c == column || shares_box))
        };
        if !entries.iter().any(clashes) {
            entries.push([row, column, symbol]);
        }
    }
    let form = |disguise: &dyn Fn([usize; 3]) -> [usize; 3]| {
        let mut cells = vec![0; order * order];
        for [row, column, symbol] in entries.iter().copied().map(disguise) {
            cells[row * order + column] = symbol as u8 + 1;
        }
        Grid::new(shape, cells).unwrap().canonical().unwrap()
    };
    let disguise = |[row, column, symbol]: [usize; 3]| {
        [
            order - 1 - row,
            (column + turn * width) % order,
            (symbol + turn) % order,
        ]
    };
    let plain = form(&|entry| entry);
    assert_eq!(form(&disguise), plain);
    assert_eq!(plain.canonical().unwrap(), plain);
});
