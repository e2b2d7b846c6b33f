//! The page that any [`Playable`] game gets: a board to play and analyse on.

mod record;
mod standings;
mod think;
mod view;

use crate::call::{Answer, Call, Route};
use crate::embedded;
use crate::host::Host;
use crate::limits::Lane;
use crate::page::{Page, Weighted};
use bitply_arena::playable::{Line, Playable, Player, with_rules};
use bitply_arena::{PlayerError, PlayerSpec};
use bitply_core::Rng;
use bitply_search::{Turn, Values};
use serde::Deserialize;
use serde_json::json;

impl Page {
    /// A board for any game, under the [`rules`](crate::Settings::rules) of the server.
    pub const fn of<G: Playable>() -> Self {
        Self {
            name: G::NAME,
            title: G::NAME,
            summary: "Play it, watch the searches play, or analyse a position.",
            files: embedded!("page": "page.html", "page.css", "page.js", "analysis.js", "words.js", "icon.svg"),
            routes: const {
                &[
                    Route::new("about", Lane::Quick, view::about::<G>),
                    Route::new("position", Lane::Quick, view::position::<G>),
                    Route::new("play", Lane::Quick, play::<G>),
                    Route::new("think", Lane::Search, think::think::<G>),
                    Route::new("replay", Lane::Quick, view::replay::<G>),
                ]
            },
            weighted: match G::FEATURES {
                0 => &[],
                _ => {
                    const {
                        &[
                            Weighted { name: "alphabeta", key: "weights", load: load::<G> },
                            Weighted { name: "puct", key: "weights", load: load::<G> },
                        ]
                    }
                }
            },
            standings: if G::Values::PLAYERS == 1 { Some(standings::of_run) } else { None },
        }
    }
}

fn load<G: Playable>(host: &Host, spec: &PlayerSpec) -> Result<(), PlayerError> {
    let game = with_rules::<G>(&host.settings.rules, host.settings.isa).map_err(|cause| spec.error(cause))?;
    Player::new(&game, spec).map(drop)
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Input {
    line: String,
    shown: Option<usize>,
    seed: u64,
    #[serde(rename = "move")]
    mv: Option<String>,
    player: Option<String>,
    lines: Option<usize>,
}

/// A request, with the game and the whole line that it names.
struct Request<G: Playable> {
    input: Input,
    game: G,
    start: Line<G>,
    moves: Vec<G::Move>,
}

fn game_of<G: Playable>(call: &Call) -> Answer<G> {
    Ok(with_rules(&call.host.settings.rules, call.host.settings.isa)?)
}

impl<G: Playable> Request<G> {
    fn read(call: &Call) -> Answer<Self> {
        let (input, game) = (call.input::<Input>()?, game_of(call)?);
        let (start, moves) = record::read(&game, &call.host.settings.rules, &input.line, input.seed)?;
        Ok(Self { input, game, start, moves })
    }

    /// The line after `shown` of its moves, or after all.
    fn shown(&self) -> Answer<Line<G>> {
        let length = self.moves.len();
        let moves = self.moves.get(..self.input.shown.unwrap_or(length));
        let moves = moves.ok_or_else(|| format!("shown must be from 0 to {length}"))?;
        let mut line = self.start.clone();
        moves.iter().for_each(|&mv| line.play(&self.game, mv));
        Ok(line)
    }

    /// Each outcome depends only on the seed and on its place in the line, so an undo does not change it.
    fn roll(&self, line: &mut Line<G>) -> Answer<()> {
        while line.turn(&self.game) == Turn::Chance {
            record::check_length(line.moves.len())?;
            let rng = &mut Rng::stream(self.input.seed, line.moves.len() as u64);
            let outcome = self.game.random_move(&line.position, rng).ok_or("chance has no outcome here")?;
            line.play(&self.game, outcome);
        }
        Ok(())
    }
}

/// Cuts the line after `shown`, plays `move` if there is one, and lets chance act.
fn play<G: Playable>(call: &Call) -> Answer {
    let request = Request::<G>::read(call)?;
    let mut line = request.shown()?;
    request.roll(&mut line)?;
    if let Some(mv) = &request.input.mv {
        line = line.after(&request.game, mv).map_err(|error| error.cause)?;
        request.roll(&mut line)?;
    }
    let text = line.write(&request.game);
    let header = record::header::<G>(&call.host.settings.rules);
    // The page sends both back, and must be able to.
    record::check_length(header.len() + 1 + text.len())?;
    let notes = record::notes(&request.input.line);
    Ok(json!({ "header": header, "notes": notes, "line": text, "length": line.moves.len() }))
}
