//! A learning curve, to and from CSV.

use crate::Error;
use std::io::{self, Read, Write};
use std::path::Path;

/// Over a hundred days at a row a second.
const MOST_BYTES: u64 = 1_000_000_000;

/// One column of a curve.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub(crate) name: &'static str,
    decimals: usize,
    pub(crate) is_drawn: bool,
}

impl Column {
    /// A column that only the CSV has.
    pub const fn listed(name: &'static str, decimals: usize) -> Self {
        Self { name, decimals, is_drawn: false }
    }

    /// One that also gets a panel of the chart.
    pub const fn drawn(name: &'static str, decimals: usize) -> Self {
        Self { name, decimals, is_drawn: true }
    }
}

/// A learner's figures against the seconds of its learning.
pub struct Curve {
    pub(crate) columns: &'static [Column],
    pub(crate) rows: Vec<(f64, Vec<Option<f64>>)>,
}

impl Curve {
    /// A curve with no rows.
    pub fn new(columns: &'static [Column]) -> Self {
        Self { columns, rows: Vec::new() }
    }

    fn header(&self) -> Vec<&'static str> {
        ["seconds"].into_iter().chain(self.columns.iter().map(|column| column.name)).collect()
    }

    /// Reads the curve that a run goes on with. `seconds` is where its weights end, if they say.
    pub fn read(columns: &'static [Column], path: &Path, seconds: Option<f64>) -> Result<Self, Error> {
        let refusal = |cause: String| Error::File { path: path.to_owned(), cause };
        let file = std::fs::File::open(path).map_err(|cause| refusal(cause.to_string()))?;
        if file.metadata().is_ok_and(|found| found.len() > MOST_BYTES) {
            return Err(refusal(format!("a learning curve has at most {MOST_BYTES} bytes")));
        }
        let curve = Self::parse(columns, file).map_err(refusal)?;
        match seconds.filter(|seconds| curve.seconds() > seconds + 0.01) {
            Some(seconds) => {
                let last = curve.seconds();
                Err(refusal(format!("it goes on to {last} s, but the weights end at {seconds} s; give another name")))
            }
            None => Ok(curve),
        }
    }

    /// The same from any source. An error names the line.
    pub fn parse(columns: &'static [Column], source: impl Read) -> Result<Self, String> {
        let mut curve = Self::new(columns);
        let header = curve.header();
        curve.rows = CurveTable::parse_if(source, |names| names == header, &format!("is {}", header.join(",")))?.rows;
        Ok(curve)
    }

    /// Where it ends.
    pub(crate) fn seconds(&self) -> f64 {
        self.rows.last().map_or(0.0, |row| row.0)
    }

    pub(crate) fn add(&mut self, seconds: f64, row: Vec<Option<f64>>) {
        self.rows.push((seconds, row));
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.header().join(","))?;
        for (seconds, row) in &self.rows {
            write!(out, "{seconds:.3}")?;
            for (value, Column { decimals, .. }) in row.iter().zip(self.columns) {
                write!(out, ",")?;
                value.iter().try_for_each(|value| write!(out, "{value:.decimals$}"))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

/// The CSV of any learner's curve.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CurveTable {
    /// The columns after the seconds.
    pub names: Vec<String>,
    /// The seconds, and a cell for each of those columns.
    pub rows: Vec<(f64, Vec<Option<f64>>)>,
}

impl CurveTable {
    /// An error names the line.
    pub fn parse(source: impl Read) -> Result<Self, String> {
        Self::parse_if(source, |names| names[0] == "seconds", "starts with seconds")
    }

    /// `wanted` says in words which first line is accepted.
    fn parse_if(source: impl Read, accepts: impl Fn(&[&str]) -> bool, wanted: &str) -> Result<Self, String> {
        let (mut table, mut has_header) = (Self::default(), false);
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).trim(csv::Trim::All);
        for record in reader.from_reader(source).into_records() {
            let record = record.map_err(|cause| cause.to_string())?;
            let line = record.position().map_or(1, csv::Position::line);
            if record.iter().all(str::is_empty) {
                continue;
            } else if !std::mem::replace(&mut has_header, true) {
                if !accepts(&Vec::from_iter(&record)) {
                    return Err(format!(
                        "line {line}, column 1: it is not a learning curve, whose first line {wanted}"
                    ));
                }
                table.names.extend(record.iter().skip(1).map(str::to_owned));
                continue;
            }
            let number = |cell: &str| match cell.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(Some(number)),
                _ if cell.is_empty() => Ok(None),
                _ => Err(format!("line {line}: {:?} is not a number", String::from_iter(cell.chars().take(40)))),
            };
            let cells = table.names.len();
            match record.iter().map(number).collect::<Result<Vec<_>, _>>()?.split_first() {
                Some((&Some(seconds), row)) if row.len() == cells => table.rows.push((seconds, row.to_vec())),
                _ => return Err(format!("line {line}: a row has the seconds and {cells} more cells")),
            }
        }
        Ok(table)
    }
}
