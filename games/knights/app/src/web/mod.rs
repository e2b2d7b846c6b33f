//! The page of Mad Knights.

use bitply_arena::Playable;
use bitply_knights::{Colour, Event, Knights, Player, Position, Record, describe_moves};
use bitply_web::{Answer, Call, Frame, Lane, Page, Replay, Route, describe_players, embedded};
use serde::Deserialize;
use serde_json::{Value, json};

const LEVELS: [(&str, &str); 5] = [
    ("Random moves", "random"),
    ("Beginner", "mcts:sims=20"),
    ("Casual", "mobility"),
    ("Strong", Player::DEFAULT),
    ("Strongest", "mcts:ms=300"),
];

pub const PAGE: Page = Page {
    name: "knights",
    title: "Knights",
    summary: "Three mad knights burn every square that they leave. Be the last with a move.",
    files: embedded!("page": "page.html", "page.css", "page.js", "board.js", "icon.svg"),
    routes: &[
        Route::new("about", Lane::Quick, |_| Ok(describe_players(Player::DEFAULT, &LEVELS))),
        Route::new("position", Lane::Quick, position),
        Route::new("think", Lane::Search, think),
        Route::new("replay", Lane::Quick, replay),
    ],
    ..Page::BLANK
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Input {
    position: Option<String>,
    seed: u64,
    #[serde(rename = "move")]
    mv: Option<String>,
    player: Option<String>,
}

impl Input {
    fn position(&self) -> Answer<Position> {
        let start = || Ok(Position::seeded_start(self.seed, 0));
        let position = self.position.as_deref().map_or_else(start, str::parse)?;
        Ok(if let Some(square) = &self.mv { position.play(square.parse()?)? } else { position })
    }
}

fn position(call: &Call) -> Answer {
    let position = call.input::<Input>()?.position()?;
    let [to_move, winner] =
        [position.to_move(), position.winner()].map(|colour| colour.as_ref().map(Colour::to_string));
    Ok(json!({
        "position": position.to_string(), "ranks": Value::from_iter(position.ranks()), "to_move": to_move,
        "legal": Value::from_iter(position.moves().map(|square| square.to_string())),
        "scores": position.scores(), "winner": winner,
    }))
}

fn think(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let spec = call.host.player(input.player.as_deref().unwrap_or(Player::DEFAULT))?;
    let mut player = Player::new(&Knights::new(call.host.settings.isa), &spec)?;
    let analysis = player.analyze_seeded(&input.position()?, 1, input.seed, call).ok_or("the game is over")?;
    Ok(json!({
        "move": analysis.best.to_string(), "moves": describe_moves(&analysis), "nodes": analysis.nodes,
        "depth": analysis.depth, "exact": analysis.chosen().is_proven,
        "timed_out": call.is_out_of_time(),
    }))
}

fn replay(call: &Call) -> Answer {
    let replay = Replay::of(call)?;
    let Record { start, events, .. } = replay.text.parse()?;
    let shown = events[..replay.shown(events.len())].last();
    Ok(json!(Frame {
        moves: events.iter().map(|(event, _)| event.to_string()).collect(),
        grid: Knights::new(call.host.settings.isa).grid(shown.map_or(&start, |(_, position)| position)),
        last: shown.and_then(|(event, _)| if let Event::Move(to) = event { Some(to.cell()) } else { None }),
        colours: Colour::ALL.map(|colour| colour.to_string()).into(),
        text: None,
    }))
}
