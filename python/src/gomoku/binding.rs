//! Gomoku for the classes and functions that every game has.

use super::Position;
use bitply_arena::playable::Line;
use bitply_gomoku::{Contest, Gomoku, Point, Record, Setup};
use bitply_python::arguments::Whole;
use bitply_python::results::invalid;
use bitply_python::{Binding, Matches, Rules};
use pyo3::prelude::*;

pub struct Stones;

impl Binding for Stones {
    type Game = Gomoku;

    fn rules_of(position: &Bound<'_, PyAny>) -> PyResult<String> {
        let now = &position.cast::<Position>()?.get().now;
        Ok(format!("rule={},size={}", now.rule(), now.size()))
    }

    fn read(Rules { game, .. }: &Rules<Gomoku>, position: &Bound<'_, PyAny>) -> PyResult<Line<Gomoku>> {
        let (Position { now, record }, empty) = (position.cast::<Position>()?.get(), game.empty());
        if (now.rule(), now.size()) != (empty.rule(), empty.size()) {
            return Err(invalid(format!(
                "it is {} on {}, not {} on {}",
                now.rule(),
                now.size(),
                empty.rule(),
                empty.size()
            )));
        }
        let mut line = Line::from_position(game, if record.setups.is_empty() { empty } else { *now });
        record.moves.iter().filter(|_| record.setups.is_empty()).for_each(|&(point, _)| line.play(game, point));
        Ok(line)
    }

    fn write<'py>(py: Python<'py>, rules: &Rules<Gomoku>, line: &Line<Gomoku>) -> PyResult<Bound<'py, PyAny>> {
        let (now, mut record) = (line.position, Record::new(line.position.size()));
        record.rule = Some(now.rule());
        record.moves = line.moves.iter().map(|&point| (point, 0)).collect();
        record.result = now.outcome().map(|outcome| outcome.winner());
        if line.origin != rules.game.empty() {
            let mut setup = Setup::default();
            setup.stones = line.origin.stones().map(|(point, colour)| (point, Some(colour))).collect();
            setup.to_move = Some(line.origin.to_move());
            record.setups.push(setup);
        }
        Ok(Bound::new(py, Position { now, record })?.into_any())
    }

    fn move_text(object: &Bound<'_, PyAny>) -> Option<String> {
        let [x, y] = object.extract::<[Whole; 2]>().ok()?;
        Some(Point::new(x.size(), y.size()).map(|point| point.to_string()).unwrap_or_default())
    }
}

impl Matches for Stones {
    type Contest = Contest;

    fn contest(rules: &Rules<Gomoku>) -> Contest {
        Contest::new(rules.game.empty().size(), rules.game.empty().rule())
    }
}
