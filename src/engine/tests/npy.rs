//! The forms that a corpus can take in a .npy file, each made from one of the text forms.

type Encode = fn(&str) -> Vec<u8>;

/// Each with its name, and the name of the form whose text it encodes.
pub const ARRAYS: [(&str, &str, Encode); 8] = [
    ("bytes", "spaced", |text| {
        numbers("|u1", text, |cells| cells.to_vec())
    }),
    ("value + 1", "spaced", |text| {
        numbers("|u1", text, |cells| cells.iter().map(|it| it + 1).collect())
    }),
    ("floats", "spaced", |text| {
        numbers("<f4", text, |cells| {
            let floats = cells.iter().map(|&cell| f32::from(cell));
            floats.flat_map(f32::to_le_bytes).collect()
        })
    }),
    ("channels last", "spaced", |text| {
        numbers("|u1", text, |cells| {
            let marks = |&cell| (0..=order(cells)).map(move |value| mark(cells, cell, value));
            cells.iter().flat_map(marks).collect()
        })
    }),
    ("channels first", "spaced", |text| {
        numbers("|u1", text, |cells| {
            let plane = |value| cells.iter().map(move |&cell| mark(cells, cell, value));
            (1..=order(cells)).flat_map(plane).collect()
        })
    }),
    ("pairs", "headerless", |text| {
        let value = |mark: char| mark.to_digit(36).unwrap_or(0) as u8;
        let grids = text.split([':', '\n']).filter(|grid| !grid.is_empty());
        let grids = grids.map(|grid| grid.chars().map(value).collect());
        file("|u1", &[text.lines().count(), 2], grids.collect())
    }),
    ("strings", "plain", |text| strings(text, 1)),
    ("string pairs", "headerless", |text| strings(text, 2)),
];

fn order(cells: &[u8]) -> u8 {
    cells.len().isqrt() as u8
}

/// A cell that holds no symbol is marked in every channel.
fn mark(cells: &[u8], cell: u8, value: u8) -> u8 {
    u8::from(cell == value || cell > order(cells))
}

fn numbers(dtype: &str, text: &str, store: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let cells = |line: &str| -> Vec<_> { line.split(' ').map(|it| it.parse().unwrap()).collect() };
    let rows: Vec<_> = text.lines().map(|line| store(&cells(line))).collect();
    file(dtype, &[rows.len()], rows)
}

/// `rows` are along the last axis. If they are ragged, the file is a cut-off one.
fn file(dtype: &str, outer_axes: &[usize], rows: Vec<Vec<u8>>) -> Vec<u8> {
    let width = rows.iter().map(Vec::len).max().unwrap() / dtype[2..].parse::<usize>().unwrap();
    with_header(dtype, &[outer_axes, &[width]].concat(), &rows.concat())
}

fn strings(text: &str, columns: usize) -> Vec<u8> {
    let texts = || text.lines().flat_map(|line| line.split(':'));
    let width = texts().map(str::len).max().unwrap();
    let padded: String = texts().map(|text| format!("{text:\0<width$}")).collect();
    let data = padded.chars().flat_map(|it| u32::from(it).to_le_bytes());
    let shape = [text.lines().count(), columns];
    with_header(&format!("<U{width}"), &shape, &data.collect::<Vec<_>>())
}

pub fn with_header(dtype: &str, shape: &[usize], data: &[u8]) -> Vec<u8> {
    let shape: String = shape.iter().map(|length| format!("{length}, ")).collect();
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\0", &length[..], header.as_bytes(), data].concat()
}
