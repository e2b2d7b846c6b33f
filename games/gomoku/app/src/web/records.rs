//! The routes that open and save records, and the JSON of a record's setups.

use super::Input;
use super::annotations::{self, AnnotationJson, Table};
use bitply_arena::playable::{Grid, Mark};
use bitply_core::Cell;
use bitply_gomoku::{Collection, Colour, Point, ReadOptions, Record, RecordFormat, Setup};
use bitply_web::{Answer, Call, Frame, Replay, require};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeMap;

/// As many as the main line of an SGF file may have.
const MOST_SETUPS: usize = 2_000;
const MOST_VARIATIONS: usize = 200;

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct SetupJson {
    after: usize,
    stones: BTreeMap<String, Option<String>>,
    to_move: Option<String>,
}

/// A variation, from the game's first move.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct LineJson {
    moves: Vec<String>,
    times: Vec<u64>,
    setups: Vec<SetupJson>,
    annotations: Vec<AnnotationJson>,
}

impl LineJson {
    fn of<'a>(record: &'a Record, table: &mut Table<'a>) -> Self {
        let (moves, times) = record.moves.iter().map(|&(point, time)| (point.to_string(), time)).unzip();
        let setups = record.setups.iter().map(SetupJson::of).collect();
        Self { moves, times, setups, annotations: table.add(record) }
    }
}

fn colour_named(name: &str) -> Answer<Colour> {
    let colour = [Colour::Black, Colour::White].into_iter().find(|colour| colour.name() == name);
    Ok(colour.ok_or("a colour is black or white")?)
}

pub fn result_name(winner: Option<Colour>) -> &'static str {
    winner.map_or("draw", Colour::name)
}

impl SetupJson {
    pub fn of(setup: &Setup) -> Self {
        let name = |colour: Option<Colour>| colour.map(|colour| colour.to_string());
        let stones = setup.stones.iter().map(|(point, &colour)| (point.to_string(), name(colour))).collect();
        Self { after: setup.after, stones, to_move: name(setup.to_move) }
    }

    pub fn read(&self) -> Answer<Setup> {
        let mut setup = Setup::default();
        setup.after = self.after;
        setup.to_move = self.to_move.as_deref().map(colour_named).transpose()?;
        for (point, colour) in &self.stones {
            setup.stones.insert(point.parse()?, colour.as_deref().map(colour_named).transpose()?);
        }
        Ok(setup)
    }
}

impl Input {
    fn read_options(&self) -> Answer<ReadOptions> {
        let mut options = ReadOptions::default();
        options.rule = self.rule.as_deref().map(str::parse).transpose()?;
        options.size = self.size.as_deref().map(str::parse).transpose()?;
        options.default_rule = self.default_rule.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        options.default_size = self.default_size.as_deref().map(str::parse).transpose()?;
        Ok(options)
    }

    fn collection(&self) -> Answer<Collection> {
        Ok(self
            .bytes
            .as_ref()
            .map_or_else(|| Collection::parse(&self.text), |bytes| Collection::read(bytes, &self.name))?)
    }

    /// The game that `moves` and `setups` tell.
    pub fn record(&self) -> Answer<Record> {
        self.line(&self.moves, &self.setups, &self.times)
    }

    fn line(&self, moves: &str, setups: &[SetupJson], times: &[u64]) -> Answer<Record> {
        let options = self.read_options()?;
        let mut record = match setups {
            [] => Collection::parse(moves)?.only(&options)?,
            _ => Self::with_setups(&options, moves, setups)?,
        };
        record.moves.iter_mut().zip(times).for_each(|(mv, &time)| mv.1 = time);
        Ok(record)
    }

    fn with_setups(options: &ReadOptions, moves: &str, setups: &[SetupJson]) -> Answer<Record> {
        require!(setups.len() <= MOST_SETUPS, "the limit is {MOST_SETUPS} setups");
        let rule = options.rule.unwrap_or_default();
        let mut record = Record::new(options.size.unwrap_or(rule.usual_size()));
        record.rule = Some(rule);
        record.moves = Point::list(moves)?.into_iter().map(|point| (point, 0)).collect();
        record.setups = setups.iter().map(SetupJson::read).collect::<Answer<_>>()?;
        require!(
            record.setups.is_sorted_by(|a, b| a.after < b.after),
            "the setups must be in order, one between two moves"
        );
        record.setups.retain(|setup| setup.after <= record.moves.len());
        Ok(record)
    }
}

pub fn count(call: &Call) -> Answer {
    Ok(json!({ "games": call.input::<Input>()?.collection()?.count() }))
}

pub fn open(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let games = input.collection()?;
    let record = games.game(input.game.unwrap_or(1), &input.read_options()?);
    let record = record.map_err(|cause| match games.count() {
        1 => cause.to_string(),
        count => format!("game {} of {count}: {cause}", input.game.unwrap_or(1)),
    })?;
    let (mut table, mut options) = (Table::default(), input.read_options()?);
    options.rule = record.rule;
    let (variations, left_out) = games.variations(input.game.unwrap_or(1), &options, MOST_VARIATIONS);
    let LineJson { moves, times, setups, annotations } = LineJson::of(&record, &mut table);
    let variations = Vec::from_iter(variations.iter().map(|variation| LineJson::of(variation, &mut table)));
    Ok(json!({
        "size": record.size.to_string(), "rule": record.rule.unwrap_or_default().name(), "moves": moves, "times": times,
        "setups": setups, "annotations": annotations, "names": record.names,
        "result": record.result.map(result_name), "games": games.count(),
        "variations": variations, "properties": table.rows, "variations_left_out": left_out,
    }))
}

pub fn save(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let mut record = input.record()?;
    let stated = match input.result.as_deref() {
        None => None,
        Some("draw") => Some(None),
        Some(name) => Some(Some(colour_named(name).map_err(|_| "a result is black, white or draw")?)),
    };
    record.result = Record::result_with_unclaimed_fouls(record.last_position()?.outcome(), stated);
    let table = annotations::read_table(&input.properties)?;
    record.annotations = annotations::read(&input.annotations, &table, record.moves.len())?;
    record.names.clone_from(&input.names);
    let format = input.to.as_deref().map_or(Ok(RecordFormat::Psq), str::parse)?;
    if input.variations.is_empty() {
        return Ok(json!({ "text": record.write(format)? }));
    }
    require!(format == RecordFormat::Sgf, "only SGF can hold variations");
    require!(input.variations.len() <= MOST_VARIATIONS, "the limit is {MOST_VARIATIONS} variations");
    let read = |LineJson { moves, times, setups, annotations }: &LineJson| {
        let mut variation = input.line(&moves.concat(), setups, times)?;
        variation.annotations = annotations::read(annotations, &table, variation.moves.len())?;
        variation.last_position()?;
        Ok(variation)
    };
    Ok(json!({ "text": record.write_tree(&input.variations.iter().map(read).collect::<Answer<Vec<_>>>()?) }))
}

pub fn replay(call: &Call) -> Answer {
    let replay = Replay::of(call)?;
    let record = Collection::parse(&replay.text)?.only(&ReadOptions::default())?;
    let (shown, size) = (replay.shown(record.moves.len()), record.size);
    let position = record.position(shown, record.rule.unwrap_or_default())?;
    // Row 1 is at the bottom.
    let flipped = |y: usize| size.height() - 1 - y;
    let stone_at = |cell: Cell| position.at(size.point(cell.x, flipped(cell.y))?);
    let mark = |cell| stone_at(cell).map_or(Mark::Empty, |colour| Mark::Stone(colour as usize));
    Ok(json!(Frame {
        moves: LineJson::of(&record, &mut Table::default()).moves,
        grid: Some(Grid::new(size.width(), size.height(), mark)),
        last: record.moves[..shown].last().map(|(point, _)| Cell::new(point.x(), flipped(point.y()))),
        colours: [Colour::Black, Colour::White].map(|colour| colour.to_string()).into(),
        text: None,
    }))
}
