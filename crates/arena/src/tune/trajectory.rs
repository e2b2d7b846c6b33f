//! A run of tuning, followed again from its file.

use super::param::fill;
use super::spsa::Spsa;
use super::{Header, MOST_PARAMS, Param};
use crate::Error;
use crate::matches::Host;
use crate::matches::rounds::Rounds;
use crate::result_file::Reader;
use bitply_core::text::ParseError;
use std::sync::Mutex;

/// How the parameters moved, as if the run had been asked for as many games as its file has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trajectory {
    /// The parameters.
    pub params: Vec<Param>,
    /// The games so far and the values, at the start and up to twenty times after it.
    pub steps: Vec<(u64, Vec<f64>)>,
    /// As [`Tuned::values`](super::Tuned::values).
    pub values: Vec<f64>,
    /// The player with those values.
    pub player: String,
    /// What a reader of the figures must know.
    pub warnings: Vec<String>,
}

pub(crate) fn read(bytes: &[u8], header: &Header, host: &Host) -> Result<Trajectory, Error> {
    Error::check_count("parameters", header.params.len() as u64, MOST_PARAMS)?;
    let params = header.params.iter().map(|text| text.parse()).collect::<Result<Vec<Param>, _>>();
    let params = params.map_err(|cause| Error::Text(ParseError::new(1, 1, cause)))?;
    let (lineup, mut rounds) = (&header.terms.lineup, Rounds::new(host));
    let template = lineup.players.first().map_or("", String::as_str);
    rounds.template = Some(template.to_owned());
    Reader(None).read(bytes, b"", |_: Header| Ok(()), |round| rounds.add(&round))?;

    let steps = Mutex::new(vec![(0, Vec::from_iter(params.iter().map(Param::start)))]);
    let report = |rounds: u64, values: &[f64]| {
        steps.lock().expect("another thread panicked").push((rounds * host.seats() as u64, values.to_vec()));
    };
    let end = rounds.end();
    let mut spsa = Spsa::new(template, &params, host.seats(), lineup.seed, end, &report);
    rounds.teach(&mut spsa, end);
    let values = spsa.result();
    let (player, steps) = (fill(template, &params, &values), steps.into_inner().expect("another thread panicked"));
    Ok(Trajectory { params, steps, values, player, warnings: rounds.warnings() })
}
