//! A game, piece by piece.

use super::paint::Painted;
use super::program::{Draft, kinds, picture, piece};
use bitply_arena::Watcher;
use bitply_tetris::{Advice, Deal, Field, HEIGHT, Mistake, Pattern, Piece, Placement, Player, Weights};
use bitply_web::{Answer, Call, require};
use serde::Deserialize;
use serde_json::{Value, json};

const MOST_STEPS: usize = 500;
const MOST_DEALT: u64 = 10_000_000;
/// How far one request looks for a piece that no pattern places.
const MOST_SKIPPED: u64 = 1_000_000;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Input {
    patterns: Vec<String>,
    field: String,
    colours: String,
    seed: u64,
    kinds: String,
    dealt: u64,
    steps: Option<usize>,
    skip: bool,
    mistakes: bool,
    piece: char,
}

fn teacher(call: &Call) -> Answer<Player> {
    Ok(Player::weights(Weights::Bcts, HEIGHT, call.host.settings.isa).ok_or("the height is wrong")?)
}

fn mistake(field: &Field, played: Placement, better: Placement) -> Option<Value> {
    Some(match Mistake::of(field, played, better)? {
        Mistake::Covers(cells) => json!({ "kind": "covers", "count": cells }),
        Mistake::Towers(rows) => json!({ "kind": "towers", "count": rows }),
        _ => json!({ "kind": "loses" }),
    })
}

pub fn play(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let (draft, count, mut field) =
        (Draft::new(&input.patterns)?, input.steps.unwrap_or(1), input.field.parse::<Field>()?);
    require!(count <= MOST_STEPS, "the limit is {MOST_STEPS} steps a request");
    require!(input.dealt <= MOST_DEALT, "a game can be watched for {MOST_DEALT} pieces; start a new one");
    let (player, mut deal) =
        (Player::program(&draft.program, call.host.settings.isa), Deal::new(input.seed, 0).only(&kinds(&input.kinds)?));
    let (mut steps, mut skipped, mut skipped_lines) = (Vec::new(), 0, 0);
    let (teacher, mut painted) = (teacher(call)?, Painted::new(&field, &input.colours));
    for piece in std::iter::repeat_with(|| deal.next_piece()).skip(input.dealt as usize) {
        let (turn, after) = player.turn(&field, piece);
        let mistake = || mistake(&field, turn.placement, teacher.turn(&field, piece).0.placement);
        if input.skip
            && steps.is_empty()
            && !(input.mistakes && mistake().is_some())
            && turn.pattern.is_some()
            && !turn.is_last
            && skipped < MOST_SKIPPED
            && !call.should_stop()
        {
            painted.drop(&field, turn.placement, turn.lines);
            (field, skipped, skipped_lines) = (after, skipped + 1, skipped_lines + turn.lines);
            continue;
        }
        let signs = turn.pattern.map(|number| draft.program.patterns()[number].signs_on(&field));
        let colours = painted.to_string();
        painted.drop(&field, turn.placement, turn.lines);
        steps.push(json!({
            "field": field.to_string(), "piece": piece.letter(), "pattern": turn.pattern.map(|number| draft.places[number]),
            "signs": signs.unwrap_or_default(), "spots": field.resting_spots(turn.placement),
            "lines": turn.lines, "over": turn.is_last, "after": after.drawn(None, after.height().min(HEIGHT)),
            "colours": colours, "colours_after": painted.to_string(), "mistake": mistake(),
        }));
        field = after;
        if turn.is_last || steps.len() >= count {
            break;
        }
    }
    Ok(json!({ "steps": steps, "skipped": skipped, "skipped_lines": skipped_lines }))
}

/// Each place for a piece, with a pattern that would put it there.
pub fn spot(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let (field, piece): (Field, Piece) = (input.field.parse()?, piece(input.piece)?);
    let suggested = teacher(call)?.turn(&field, piece).0.placement;
    let places = piece.placements().filter_map(|placement| {
        Some(json!({
            "turns": placement.shape().turns(), "column": placement.column(), "spots": field.resting_spots(placement),
            "pattern": picture(&Pattern::around(&field, placement)?), "suggested": placement == suggested,
        }))
    });
    Ok(json!({ "places": Value::from_iter(places) }))
}

/// The pattern that would add most, and a game up to a spot where it does better than the program.
pub fn advise(call: &Call) -> Answer {
    let (input, isa) = (call.input::<Input>()?, call.host.settings.isa);
    let (Draft { program, places }, kinds) = (Draft::new(&input.patterns)?, kinds(&input.kinds)?);
    let advice = bitply_tetris::advise(&program, &kinds, input.seed, isa, &|| call.should_stop());
    let Some(Advice { pattern, place, seed, dealt, placement, lines: mean_lines, needs_another, .. }) = advice else {
        return if call.should_stop() { Err(call.unfinished()) } else { Ok(json!({ "advice": null })) };
    };
    let (player, mut deal) = (Player::program(&program, isa), Deal::new(seed, 0).only(&kinds));
    let (mut field, mut painted, mut lines) = (Field::EMPTY, Painted::new(&Field::EMPTY, ""), 0);
    for _ in 0..dealt {
        let (turn, after) = player.turn(&field, deal.next_piece());
        painted.drop(&field, turn.placement, turn.lines);
        (field, lines) = (after, lines + turn.lines);
    }
    let played = player.turn(&field, placement.shape().piece()).0.placement;
    Ok(json!({ "advice": {
        "pattern": picture(&pattern), "place": places.get(place).unwrap_or(&input.patterns.len()),
        "seed": seed, "dealt": dealt, "lines": lines, "field": field.to_string(), "colours": painted.to_string(),
        "signs": pattern.signs_on(&field), "spots": field.resting_spots(placement),
        "mistake": mistake(&field, played, placement), "mean_lines": mean_lines, "needs_another": needs_another,
    }}))
}
