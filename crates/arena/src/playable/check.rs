//! The test suite that every game inherits. It plays seeded random games, and holds each position to what the searches assume.

use super::{HIDDEN_MOVE, Line, Playable, Traits, arrays};
use crate::stats::Running;
use bitply_core::Rng;
use bitply_nn::nnue::Layout;
use bitply_search::{Budget, Duel, Features, Observer, Search, Solver, SolverConfig, Turn, Values};
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A random game that is longer is taken never to end.
const MOST_STEPS: usize = 100_000;
/// No more positions are kept than this, and the slow checks take only so many of them.
const MOST_POSITIONS: usize = 20_000;
const SAMPLED: usize = 30;
/// A statistical check fails this many standard errors out, which chance does about once in 10^8 tries.
const TOO_FAR: f64 = 6.0;
const SOLVER_NODES: u64 = 20_000;

/// What one check found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The check.
    pub name: &'static str,
    /// Its first failure, with the position.
    pub failure: Option<String>,
}

type Outcome = Result<(), String>;
type Check<G> = fn(&G, &Line<G>, &mut Rng) -> Outcome;

macro_rules! require {
    ($holds:expr, $($cause:tt)*) => {
        if let false = $holds {
            return Err(format!($($cause)*));
        }
    };
}

/// A panic in the game is a failure too.
fn guarded(check: impl FnOnce() -> Outcome) -> Outcome {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(format!("it panicked: {}", text.unwrap_or("no message")))
    })
}

/// Runs every check on so many random games. If the rules themselves fail, the other checks are not run.
pub fn check<G: Playable>(game: &G, games: u64, seed: u64) -> Vec<Finding> {
    run_checks(game, games, seed, true)
}

/// Only the checks of the rules and of what a network needs, which are quick.
pub fn check_features<G: Playable>(game: &G, games: u64, seed: u64) -> Vec<Finding> {
    run_checks(game, games, seed, false)
}

fn run_checks<G: Playable>(game: &G, games: u64, seed: u64, are_all_wanted: bool) -> Vec<Finding> {
    let mut played = Vec::new();
    let failure = guarded(|| (0..games).try_for_each(|number| play(game, seed, number, &mut played))).err();
    let mut findings = vec![Finding { name: "moves and probabilities", failure }];
    if findings[0].failure.is_some() {
        return findings;
    }
    let total: usize = played.iter().map(|(_, moves)| moves.len() + 1).sum();
    let on_positions = |most: usize, check: &mut dyn FnMut(&Line<G>, &mut Rng) -> Outcome| {
        let (rng, mut count) = (&mut Rng::new(seed), 0_usize);
        for (start, moves) in &played {
            let mut line = start.clone();
            for mv in moves.iter().map(Some).chain([None]) {
                if count.is_multiple_of(total.div_ceil(most)) {
                    guarded(|| check(&line, rng)).map_err(|cause| format!("after {:?}: {cause}", line.write(game)))?;
                }
                count += 1;
                mv.into_iter().for_each(|&mv| line.play(game, mv));
            }
        }
        Ok(())
    };
    if G::FEATURES > 0 {
        let outcome = on_positions(MOST_POSITIONS, &mut |line, _| features(game, line));
        findings.push(Finding { name: "features", failure: outcome.err() });
    }
    if G::SYMMETRIES != 1 {
        let outcome = on_positions(2_000, &mut |line, rng| symmetries(game, line, rng));
        findings.push(Finding { name: "symmetries", failure: outcome.err() });
    }
    if !are_all_wanted {
        return findings;
    }
    let mut has_rounds = false;
    let outcome = on_positions(MOST_POSITIONS, &mut |line, rng| round(game, line, rng, &mut has_rounds));
    if G::SIMULTANEOUS || has_rounds {
        let unused = (!has_rounds).then(|| "SIMULTANEOUS is set, but round_start never gave a position".to_owned());
        findings.push(Finding { name: "simultaneous moves", failure: outcome.err().or(unused) });
    }
    let checks: [(&str, usize, Check<G>); 8] = [
        ("text of moves", 2_000, move_texts),
        ("text of positions", 300, position_texts),
        ("move numbers", MOST_POSITIONS, move_numbers),
        ("observations and actions", 300, arrays::check),
        ("evaluation and grid", 2_000, evaluation_and_grid),
        ("random_move", SAMPLED * 10, random_moves),
        ("playouts", SAMPLED, playouts),
        ("the game's own checks", 2_000, |game, line, rng| game.check_position(&line.position, rng)),
    ];
    for (name, most, check) in checks {
        findings.push(Finding { name, failure: on_positions(most, &mut |line, rng| check(game, line, rng)).err() });
    }

    let mut seen = HashMap::new();
    let outcome = on_positions(MOST_POSITIONS, &mut |line, _| {
        let earlier = *seen.entry(game.key(&line.position)).or_insert(line.position);
        require!(earlier == line.position, "another position has the same key");
        Ok(())
    });
    findings.push(Finding {
        name: "keys",
        failure: outcome.and_then(|()| key_bits(&Vec::from_iter(seen.into_keys()))).err(),
    });

    if const { G::Values::PLAYERS == 2 } && Traits::of(game).is_duel() {
        let mut config = SolverConfig::default();
        config.memory = 1 << 20;
        let outcome = game.solver(config).and_then(|own| Ok((own, Solver::new(game.clone(), (), config)?)));
        let outcome = outcome.map_err(|cause| cause.to_string()).and_then(|(mut own, mut plain)| {
            on_positions(SAMPLED * 10, &mut |line, rng| hints(line, [&mut *own, &mut plain], rng))
        });
        findings.push(Finding { name: "the solver's hints", failure: outcome.err() });
    }
    findings
}

/// Plays a game by the plain lists of moves and outcomes, and adds its start and its moves.
fn play<G: Playable>(game: &G, seed: u64, number: u64, played: &mut Vec<(Line<G>, Vec<G::Move>)>) -> Outcome {
    let rng = &mut Rng::stream(seed, number);
    let start_seed = rng.next_u64() >> 32;
    let (start, mut line) = (Line::new(game, start_seed), Line::new(game, start_seed));
    require!(start.position == line.position, "one seed gave two different starts");
    loop {
        let step = guarded(|| rules(game, &line)).map(|()| plain_move(game, &line.position, rng));
        match step.map_err(|cause| format!("after {:?}: {cause}", line.write(game)))? {
            Some(mv) => line.play(game, mv),
            None => break,
        }
        require!(line.moves.len() < MOST_STEPS, "a random game had not ended after {MOST_STEPS} steps");
    }
    played.push((start, line.moves));
    Ok(())
}

/// Each move or outcome with its chance under random play.
fn chances<G: Playable>(game: &G, position: &G::Position) -> Vec<(G::Move, f64)> {
    let mut chances = Vec::new();
    match game.turn(position) {
        Turn::Player(_) => {
            game.moves(position, |mv| chances.push((mv, 0.0)));
            let each = 1.0 / chances.len() as f64;
            chances.iter_mut().for_each(|entry| entry.1 = each);
        }
        Turn::Chance => game.outcomes(position, |outcome, chance| chances.push((outcome, chance))),
        Turn::Over => {}
    }
    chances
}

fn plain_move<G: Playable>(game: &G, position: &G::Position, rng: &mut Rng) -> Option<G::Move> {
    let (chances, mut left) = (chances(game, position), rng.unit());
    let drawn = chances.iter().find(|(_, chance)| {
        left -= chance;
        left < 0.0
    });
    drawn.or(chances.last()).map(|entry| entry.0)
}

fn are_finite<V: Values>(values: V) -> bool {
    (0..V::PLAYERS).all(|player| values[player].is_finite())
}

fn rules<G: Playable>(game: &G, line: &Line<G>) -> Outcome {
    let (position, chances) = (&line.position, chances(game, &line.position));
    match line.turn(game) {
        Turn::Over => require!(are_finite(game.final_values(position)), "a final value is not a finite number"),
        Turn::Player(player) => {
            require!(player < G::Values::PLAYERS, "player {player} is to move, but Values has {}", G::Values::PLAYERS);
            require!(!chances.is_empty(), "a player is to move and has no move; end the game, or offer a pass");
            require!(
                chances.len() <= G::MAX_MOVES,
                "there are {} moves, but MAX_MOVES is {}",
                chances.len(),
                G::MAX_MOVES
            );
        }
        Turn::Chance => {
            let sum: f64 = chances.iter().map(|entry| entry.1).sum();
            require!(chances.iter().all(|entry| entry.1 >= 0.0), "a probability is negative");
            require!((sum - 1.0).abs() < 1e-6, "the probabilities add up to {sum}");
        }
    }
    for (place, &(mv, _)) in chances.iter().enumerate() {
        require!(chances[..place].iter().all(|other| other.0 != mv), "{} is listed twice", game.write_move(mv));
        require!(are_finite(game.reward(position, mv)), "the reward of {} is not a finite number", game.write_move(mv));
        require!(game.play(position, mv) == game.play(position, mv), "{} gives two positions", game.write_move(mv));
    }
    Ok(())
}

/// If a round starts here, plays it both by first moves and by random ones. No player may be able to tell which.
fn round<G: Playable>(game: &G, line: &Line<G>, rng: &mut Rng, has_rounds: &mut bool) -> Outcome {
    let (start, mut movers) = (line.position, Vec::new());
    let (mut first, mut random) = (start, start);
    if game.round_start(&start).is_some() {
        let previous = line.moves.len().checked_sub(1).map(|count| &line.moves[..count]);
        let previous = previous.map(|moves| moves.iter().fold(line.origin, |from, &mv| game.play(&from, mv)));
        *has_rounds = true;
        require!(previous.is_some_and(|it| game.turn(&it) != Turn::Chance), "a move is pending that no player made");
        return Ok(());
    }
    while let Turn::Player(mover) = game.turn(&first) {
        require!(!movers.contains(&mover), "player {mover} moves twice in one round");
        movers.push(mover);
        let moves = chances(game, &first);
        require!(game.turn(&random) == Turn::Player(mover), "who moves next depends on a pending move");
        require!(chances(game, &random) == moves, "the moves of player {mover} depend on a pending move");
        first = game.play(&first, moves.first().ok_or("a player is to move and has no move")?.0);
        random = game.play(&random, moves[rng.below(moves.len() as u32) as usize].0);
        let starts = [game.round_start(&first), game.round_start(&random)];
        if starts == [None; 2] {
            return Ok(());
        }
        *has_rounds = true;
        require!(G::SIMULTANEOUS, "round_start gives a position, but SIMULTANEOUS is not set");
        require!(
            starts == [Some(start); 2],
            "round_start does not give this position back after player {mover}'s move"
        );
        let is_ambiguous = moves.iter().any(|entry| game.write_move(entry.0).contains(HIDDEN_MOVE));
        require!(!is_ambiguous, "a move's text has {HIDDEN_MOVE}, which stands for a pending move");
    }
    require!(movers.is_empty(), "a move is pending, but no player is to move");
    Ok(())
}

fn move_texts<G: Playable>(game: &G, line: &Line<G>, rng: &mut Rng) -> Outcome {
    let legal = line.legal(game);
    let mut texts = Vec::from_iter(legal.iter().map(|&mv| game.write_move(mv)));
    if let Some(place) = (!legal.is_empty()).then(|| rng.below(legal.len() as u32) as usize) {
        let read = line.after(game, &texts[place]).map_err(|error| error.cause)?;
        require!(read.moves.last() == Some(&legal[place]), "{:?} is read as another move", texts[place]);
    }
    let is_word = |text: &str| !text.is_empty() && !text.contains(|it: char| it.is_whitespace() || ",;#".contains(it));
    texts.sort();
    texts.iter().try_for_each(|text| is_word(text).then_some(()).ok_or_else(|| format!("{text:?} is not one word")))?;
    texts
        .windows(2)
        .try_for_each(|pair| (pair[0] != pair[1]).then_some(()).ok_or_else(|| format!("two moves are {:?}", pair[0])))
}

fn position_texts<G: Playable>(game: &G, line: &Line<G>, _: &mut Rng) -> Outcome {
    for text in [line.write(game)].into_iter().chain(game.write_position(&line.position)) {
        let read = Line::read(game, &text, 0).map_err(|error| format!("{text:?} cannot be read: {error}"))?;
        require!(read.position == line.position, "{text:?} is read as another position");
        require!(game.key(&read.position) == game.key(&line.position), "{text:?} is read with another key");
    }
    Ok(())
}

fn move_numbers<G: Playable>(game: &G, line: &Line<G>, _: &mut Rng) -> Outcome {
    let has_numbers = G::MOVE_NUMBERS > 0 && line.turn(game) != Turn::Chance;
    let moves = line.legal(game).into_iter().filter(|_| has_numbers);
    are_numbered(game, moves.map(|mv| (game.move_number(mv), mv)).collect(), "number")
}

fn are_numbered<G: Playable>(game: &G, mut moves: Vec<(usize, G::Move)>, what: &str) -> Outcome {
    moves.sort_by_key(|entry| entry.0);
    if let Some(&(number, mv)) = moves.last().filter(|last| last.0 >= G::MOVE_NUMBERS) {
        let (name, bound) = (game.write_move(mv), G::MOVE_NUMBERS);
        return Err(format!("the {what} of {name} is {number}, which is not below MOVE_NUMBERS, {bound}"));
    }
    require!(moves.windows(2).all(|pair| pair[0].0 < pair[1].0), "two moves have the same {what}");
    Ok(())
}

/// A feature out of range panics.
fn features<G: Playable>(game: &G, line: &Line<G>) -> Outcome {
    Layout::new(G::FEATURES, G::MOVE_NUMBERS, 64)?;
    let Turn::Player(mover) = line.turn(game) else { return Ok(()) };
    let mut words = vec![0; G::FEATURES.div_ceil(64)];
    (0..G::Values::PLAYERS).for_each(|player| Features::fill(&mut words, game, &line.position, player));
    let moves = line.legal(game).into_iter().map(|mv| (game.policy_index(mv, mover), mv));
    are_numbered(game, moves.collect(), "policy index")
}

/// The game must go the same way under a symmetry, to its end.
fn symmetries<G: Playable>(game: &G, line: &Line<G>, rng: &mut Rng) -> Outcome {
    require!(G::SYMMETRIES > 0, "SYMMETRIES counts the identity, so it is at least 1");
    let (position, symmetry) = (&line.position, rng.below(G::SYMMETRIES as u32) as usize);
    let turned = game.symmetric_position(position, symmetry);
    require!(game.turn(&turned) == line.turn(game), "symmetry {symmetry} changes whose turn it is");
    if line.turn(game) == Turn::Over {
        let [own, other] = [position, &turned].map(|position| game.final_values(position));
        require!((0..G::Values::PLAYERS).all(|it| own[it] == other[it]), "symmetry {symmetry} changes the result");
    }
    let (legal, turned_legal) = (line.legal(game), chances(game, &turned));
    require!(legal.len() == turned_legal.len(), "symmetry {symmetry} changes the number of moves");
    for mv in legal {
        let (image, name) = (game.symmetric_move(mv, symmetry), || game.write_move(mv));
        let is_legal = turned_legal.iter().any(|entry| entry.0 == image);
        require!(is_legal, "symmetry {symmetry} turns {} into a move that is not legal", name());
        let after = game.symmetric_position(&game.play(position, mv), symmetry);
        require!(game.play(&turned, image) == after, "under symmetry {symmetry}, {} gives another position", name());
    }
    Ok(())
}

fn evaluation_and_grid<G: Playable>(game: &G, line: &Line<G>, _: &mut Rng) -> Outcome {
    let (position, turn) = (&line.position, line.turn(game));
    let is_evaluated = turn != Turn::Over && game.round_start(position).is_none();
    require!(!is_evaluated || are_finite(game.evaluate(position)), "the evaluation is not a finite number");
    let (width, height) = game.grid(position).map_or((0, 0), |grid| (grid.width, grid.height));
    let mut cells =
        line.legal(game).into_iter().filter(|_| turn != Turn::Chance).filter_map(|mv| game.cell_of(position, mv));
    require!(cells.all(|cell| cell.x < width && cell.y < height), "a move's cell is off the grid");
    Ok(())
}

fn random_moves<G: Playable>(game: &G, line: &Line<G>, rng: &mut Rng) -> Outcome {
    let chances = chances(game, &line.position);
    let (draws, mut counts) = ((100 * chances.len()).clamp(1, 4_000), vec![0.0; chances.len()]);
    for _ in 0..draws {
        let drawn = game.random_move(&line.position, rng);
        match chances.iter().position(|entry| Some(entry.0) == drawn) {
            Some(place) => counts[place] += 1.0,
            None => {
                require!(drawn.is_none() && chances.is_empty(), "it gives {:?}", drawn.map(|mv| game.write_move(mv)))
            }
        }
    }
    for (&(mv, chance), count) in chances.iter().zip(counts) {
        // The root of a count has a standard error of about a half, however rare the move.
        let (expected, name) = (chance * draws as f64, game.write_move(mv));
        let is_near = (f64::sqrt(count + 0.5) - (expected + 0.5).sqrt()).abs() < TOO_FAR / 2.0;
        require!(is_near, "it gives {name} {count} times in {draws}, and not about {expected:.0}");
    }
    Ok(())
}

fn playouts<G: Playable>(game: &G, line: &Line<G>, rng: &mut Rng) -> Outcome {
    const COUNT: u32 = 300;
    let mut plain = vec![Running::default(); G::Values::PLAYERS];
    for _ in 0..COUNT {
        let (mut position, mut total) = (line.position, G::Values::ZERO);
        while let Some(mv) = plain_move(game, &position, rng) {
            total = total.plus(game.reward(&position, mv), 1.0);
            position = game.play(&position, mv);
        }
        total = total.plus(game.final_values(&position), 1.0);
        plain.iter_mut().enumerate().for_each(|(player, values)| values.add(total[player]));
    }
    let fast = game.playouts(&line.position, COUNT, None, rng);
    for (player, values) in plain.iter().enumerate() {
        // An ending that is too rare to be in the plain games may be in the others, so the margin has a floor.
        let (mean, error) = (values.mean().unwrap_or(0.0), values.standard_error().unwrap_or(0.0));
        let margin = TOO_FAR * (2.0_f64.sqrt() * error + 2.0 * mean.abs().max(1.0) / f64::from(COUNT));
        require!(
            (fast[player] - mean).abs() <= margin,
            "player {player} gets {:.3}, and by plain moves {mean:.3}",
            fast[player]
        );
    }
    Ok(())
}

/// Tables choose a slot by a key's high bits and check its low ones, so each bit must be set about half the time.
fn key_bits(keys: &[u64]) -> Outcome {
    for bit in 0..64 {
        let (set, all) = (keys.iter().filter(|&key| key >> bit & 1 == 1).count() as f64, keys.len() as f64);
        let is_even = (set - all / 2.0).abs() <= (TOO_FAR * all.sqrt() / 2.0).max(all / 4.0);
        require!(is_even, "bit {bit} is set in {set} of {all} keys; mix them with bitply_core::hash");
    }
    Ok(())
}

type AnySolver<'a, G> =
    &'a mut dyn Search<Position = <G as bitply_search::Game>::Position, Move = <G as bitply_search::Game>::Move>;

/// Where both solvers finish, they give the same score.
fn hints<G: Playable>(line: &Line<G>, solvers: [AnySolver<G>; 2], rng: &mut Rng) -> Outcome {
    let [own, plain] = solvers.map(|solver| {
        let analysis = solver.analyze(&line.position, Budget::count(SOLVER_NODES), rng, Observer::default())?;
        analysis.chosen().is_proven.then(|| analysis.score().points())
    });
    require!(
        own.is_none() || plain.is_none() || own == plain,
        "with hints the score is {own:?}, and without {plain:?}"
    );
    Ok(())
}

/// Plays random moves on a [`Duel`] and takes them back. They must be the game's, and undoing must restore the key, the
/// moves and the evaluation, which must also be those of a board that is set up afresh.
pub fn check_duel<G, D>(game: &G, mut make_board: impl FnMut() -> D, position: &G::Position, rng: &mut Rng) -> Outcome
where
    G: Playable,
    D: Duel<Position = G::Position, Move = G::Move>,
{
    let state = |board: &mut D| {
        let mut moves = Vec::new();
        board.moves(&mut moves);
        moves.sort_by_key(|entry| D::number(entry.mv));
        (board.key(), board.evaluate(), moves)
    };
    let (mut board, mut fresh, mut position, mut states) = (make_board(), make_board(), *position, Vec::new());
    board.reset(&position);
    while states.len() < 8 && game.turn(&position) != Turn::Over {
        let (now, legal) = (state(&mut board), chances(game, &position));
        fresh.reset(&position);
        require!(
            now == state(&mut fresh),
            "after {} moves the board differs from one that is set up afresh",
            states.len()
        );
        for entry in &now.2 {
            require!(legal.iter().any(|other| other.0 == entry.mv), "the board offers {}", game.write_move(entry.mv));
            require!(
                board.numbered(D::number(entry.mv)) == Some(entry.mv),
                "{} is not found by its number",
                game.write_move(entry.mv)
            );
        }
        let Some(mv) = now.2.get(rng.below(now.2.len() as u32) as usize).map(|entry| entry.mv) else { break };
        board.play(mv);
        position = game.play(&position, mv);
        states.push(now);
    }
    while let Some(before) = states.pop() {
        board.undo();
        require!(state(&mut board) == before, "undoing move {} does not restore the board", states.len() + 1);
    }
    Ok(())
}
