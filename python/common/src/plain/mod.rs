//! The module of a game that is [`Playable`] and no more: it gets `Position` and `Player` too.

mod player;
mod position;

use crate::binding::{Binding, Rules};
use crate::results::{invalid, plain_data};
use crate::{Matches, Runs, add_match, add_run, register};
use bitply_arena::playable::{Contest, Line, Solo, SoloOutcome};
use bitply_arena::{Playable, Results};
use bitply_search::Values;
use numpy::PyArray1;
use player::Player;
use position::{Known, Position};
use pyo3::prelude::*;
use std::marker::PhantomData;

struct Plain<G>(PhantomData<G>);

impl<G: Playable> Binding for Plain<G> {
    type Game = G;

    fn rules_of(position: &Bound<'_, PyAny>) -> PyResult<String> {
        Ok(Known::<G>::of(position)?.rules.text.clone())
    }

    fn read(rules: &Rules<G>, position: &Bound<'_, PyAny>) -> PyResult<Line<G>> {
        let Known { rules: own, line } = Known::<G>::of(position)?;
        let refusal = || invalid(format!("the position has the rules {:?}, not {:?}", own.text, rules.text));
        (own.text == rules.text).then(|| line.clone()).ok_or_else(refusal)
    }

    fn write<'py>(py: Python<'py>, rules: &Rules<G>, line: &Line<G>) -> PyResult<Bound<'py, PyAny>> {
        Ok(Bound::new(py, Position::of(Known { rules: rules.clone(), line: line.clone() }))?.into_any())
    }
}

impl<G: Playable> Matches for Plain<G> {
    type Contest = Contest<G>;

    fn contest(rules: &Rules<G>) -> Contest<G> {
        let mut contest = Contest::new(rules.game.clone());
        contest.rules = rules.text.clone();
        contest
    }
}

impl<G: Playable> Runs for Plain<G> {
    type Solo = Solo<G>;

    fn solo(rules: &Rules<G>) -> Solo<G> {
        let mut solo = Solo::new(rules.game.clone());
        solo.rules = rules.text.clone();
        solo
    }

    fn outcome(game: &G, line: &Line<G>, moves: u64) -> SoloOutcome {
        SoloOutcome::new(line.totals(game).map_or(0.0, |totals| totals[0]), moves)
    }

    fn standings<'py>(py: Python<'py>, results: &Results<SoloOutcome>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let describe = |(player, standing)| {
            let object = plain_data(py, &results.describe(&standing))?;
            object.set_item("scores", PyArray1::from_iter(py, results.of(player).map(|(_, game)| game.score)))?;
            object.set_item("moves", PyArray1::from_iter(py, results.of(player).map(|(_, game)| game.moves as i64)))?;
            Ok(object)
        };
        results.standings().into_iter().map(describe).collect()
    }
}

/// What [`module!`](crate::module) runs. A library has room for one such game.
pub fn register_plain<G: Playable>(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let (py, name) = (module.py(), module.name()?);
    // maturin puts the module in a package of the same name.
    let home = name.to_str()?.rsplit_once('.').map_or(name.to_str()?, |(package, _)| package);
    position::READ.get_or_init(|| Known::<G>::read);
    player::MAKE.get_or_init(|| player::make::<G>);
    register::<Plain<G>>(module, home)?;
    module.add_class::<Position>()?;
    module.add_class::<Player>()?;
    [py.get_type::<Position>(), py.get_type::<Player>()]
        .iter()
        .try_for_each(|class| class.setattr("__module__", home))?;
    if const { G::Values::PLAYERS == 1 } { add_run::<Plain<G>>(module) } else { add_match::<Plain<G>>(module) }
}
