//! What a game gets from `Playable`, on a race with dice for any number of players.

use bitply_arena::matches::Match;
use bitply_arena::playable::{Contest, Line, Player, Solo, Traits, check, check_features, with_rules};
use bitply_arena::{Keys, Playable, Run};
use bitply_core::Rng;
use bitply_core::hash::combine;
use bitply_core::simd::Isa;
use bitply_search::{Features, Game, Turn};

/// The players move one token by 1, 2 or 10, and whoever reaches the goal gets 1. With dice, chance may move it too,
/// and a step of 2 earns a little. `flaw` names a mistake that the game makes.
#[derive(Clone)]
struct Race<const PLAYERS: usize> {
    goal: u8,
    has_dice: bool,
    flaw: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Token {
    place: u8,
    mover: usize,
    is_rolling: bool,
}

impl<const PLAYERS: usize> Game for Race<PLAYERS> {
    type Position = Token;
    type Move = u8;
    type Values = [f64; PLAYERS];
    const MAX_MOVES: usize = 3;

    fn turn(&self, token: &Token) -> Turn {
        match token {
            _ if token.place >= self.goal => Turn::Over,
            Token { is_rolling: true, .. } => Turn::Chance,
            Token { mover, .. } => Turn::Player(*mover),
        }
    }
    fn moves(&self, token: &Token, visit: impl FnMut(u8)) {
        assert!(self.flaw != "panic" || token.place < 9, "too far");
        [1, 2, 10].into_iter().chain((self.flaw == "moves").then_some(4)).for_each(visit);
    }
    fn outcomes(&self, _: &Token, mut visit: impl FnMut(u8, f64)) {
        visit(0, if self.flaw == "chances" { 0.5 } else { 0.75 });
        visit(3, 0.25);
    }
    fn play(&self, token: &Token, step: u8) -> Token {
        let mover = (token.mover + usize::from(!token.is_rolling)) % PLAYERS;
        Token { place: token.place + step, mover, is_rolling: self.has_dice && !token.is_rolling }
    }
    fn reward(&self, token: &Token, step: u8) -> [f64; PLAYERS] {
        std::array::from_fn(|player| 0.01 * f64::from(self.has_dice && step == 2 && player == token.mover))
    }
    fn final_values(&self, token: &Token) -> [f64; PLAYERS] {
        std::array::from_fn(|player| f64::from((player + 1) % PLAYERS == token.mover))
    }
    fn key(&self, token: &Token) -> u64 {
        let rest = 2 * token.mover as u64 + u64::from(token.is_rolling);
        match self.flaw.as_str() {
            "key" => combine(token.place.into(), 0),
            "bits" => u64::from(token.place) << 8 | rest,
            _ => combine(combine(0, token.place.into()), rest),
        }
    }
    fn random_move(&self, token: &Token, rng: &mut Rng) -> Option<u8> {
        match self.turn(token) {
            Turn::Player(_) => Some([1, 2, 10][rng.below(if self.flaw == "random" { 2 } else { 3 }) as usize]),
            Turn::Chance => Some(if rng.below(4) == 0 { 3 } else { 0 }),
            Turn::Over => None,
        }
    }
}

impl<const PLAYERS: usize> Playable for Race<PLAYERS> {
    const NAME: &str = "race";

    fn new(rules: &mut Keys, _: Isa) -> Self {
        let (goal, has_dice) = (rules.count("goal", 1..=200).unwrap_or(60), rules.switch("dice") == Some(true));
        Self { goal, has_dice, flaw: rules.text("flaw").unwrap_or_default() }
    }
    fn start(&self, rng: &mut Rng) -> Token {
        Token { place: if self.has_dice { rng.below(5) as u8 } else { 0 }, mover: 0, is_rolling: false }
    }
    fn write_move(&self, step: u8) -> String {
        if self.flaw == "text" { step.min(2) } else { step }.to_string()
    }
}

fn race<const PLAYERS: usize>(rules: &str) -> Race<PLAYERS> {
    with_rules(rules, Isa::best()).unwrap()
}

#[test]
fn check_passes_a_right_game_and_names_each_flaw() {
    let failures = |rules: &str| {
        let findings = check(&race::<2>(rules), 50, 0).into_iter();
        Vec::from_iter(findings.filter_map(|finding| Some(format!("{}: {}", finding.name, finding.failure?))))
            .join("\n")
    };
    assert_eq!([failures(""), failures("dice=on")], ["", ""]);
    for (rules, failure) in [
        ("flaw=moves", "4 moves, but MAX_MOVES is 3"),
        ("flaw=panic", "it panicked: too far"),
        ("flaw=chances,dice=on", "add up to 0.75"),
        ("flaw=key", "another position has the same key"),
        ("flaw=bits", "mix them"),
        ("flaw=random", "random_move: after"),
        ("flaw=random,goal=11", "playouts: after"),
        ("flaw=text", "text of moves"),
    ] {
        assert!(failures(rules).contains(failure), "{rules}: {}", failures(rules));
    }
}

/// Each player in turn puts a stone on a row of three cells, and the last wins.
#[derive(Clone)]
struct Row(&'static str);

impl Game for Row {
    type Position = u8;
    type Move = usize;
    type Values = [f64; 2];
    const MAX_MOVES: usize = 3;
    const MOVE_NUMBERS: usize = 3;
    const FEATURES: usize = 3;
    const SYMMETRIES: usize = 2;

    fn turn(&self, &stones: &u8) -> Turn {
        if stones == 7 { Turn::Over } else { Turn::Player(stones.count_ones() as usize % 2) }
    }
    fn moves(&self, stones: &u8, visit: impl FnMut(usize)) {
        (0..3).filter(|cell| stones >> cell & 1 == 0).for_each(visit);
    }
    fn play(&self, stones: &u8, cell: usize) -> u8 {
        stones | 1 << cell
    }
    fn key(&self, &stones: &u8) -> u64 {
        combine(0, stones.into())
    }
    fn move_number(&self, cell: usize) -> usize {
        cell + usize::from(self.0 == "number")
    }
    fn features(&self, &stones: &u8, player: usize, active: &mut Features) {
        active.insert_bits(usize::from(self.0 == "bits"), stones);
        active.insert(if self.0 == "feature" { 3 * player } else { 0 });
    }
    fn policy_index(&self, cell: usize, player: usize) -> usize {
        if self.0 == "policy" { cell + player } else { self.move_number(cell) }
    }
    fn symmetric_position(&self, &stones: &u8, symmetry: usize) -> u8 {
        [stones, stones.reverse_bits() >> 5][symmetry]
    }
    fn symmetric_move(&self, cell: usize, symmetry: usize) -> usize {
        if symmetry == 0 || self.0 == "symmetry" { cell } else { 2 - cell }
    }
}

impl Playable for Row {
    const NAME: &str = "row";

    fn new(_: &mut Keys, _: Isa) -> Self {
        Self("")
    }
    fn start(&self, _: &mut Rng) -> u8 {
        0
    }
    fn write_move(&self, cell: usize) -> String {
        cell.to_string()
    }
}

#[test]
fn check_names_each_flaw_of_what_a_network_needs() {
    let failure = |flaw| check_features(&Row(flaw), 20, 0).into_iter().find_map(|finding| finding.failure);
    assert_eq!(failure(""), None);
    for (flaw, cause) in [
        ("feature", "feature 3 is not below FEATURES, which is 3"),
        ("bits", "feature 3 is not below FEATURES"),
        ("number", "is 3, which is not below MOVE_NUMBERS"),
        ("policy", "the policy index of 2 is 3"),
        ("symmetry", "symmetry 1"),
    ] {
        assert!(failure(flaw).is_some_and(|found| found.contains(cause)), "{flaw}: {:?}", failure(flaw));
    }
}

#[test]
fn lines_are_read_as_people_type_them_and_errors_have_their_place() {
    let (plain, dice) = (race::<2>(""), race::<2>("dice=on"));
    let read = |game, text| Line::read(game, text, 0).map(|line| line.write(game)).map_err(|error| error.to_string());
    assert_eq!(read(&plain, "\u{feff}# a note\r\n 1,10\t2 \r\n\r\n1"), Ok("1 10 2 1".to_owned()));
    assert_eq!(read(&dice, "seed 7 ; 1 3\n2"), Ok("seed 7; 1 3 2".to_owned()));
    for (text, error) in [
        ("1\n2 5", "line 2, column 3: '5' is no move here; the legal ones are 1 2 10"),
        ("12", "put spaces between moves"),
        ("10 10 10 10 10 10 1", "column 19: '1' is no move here; the game is over"),
        ("seed x; 1", "column 6: the seed must be"),
        ("é;", "write seed N"),
    ] {
        assert!(read(&plain, text).is_err_and(|found| found.contains(error)), "{text}: {:?}", read(&plain, text));
    }
    assert!(with_rules::<Race<2>>("gaol=3", Isa::best()).is_err_and(|error| error.to_string().contains("goal, dice")));
}

#[test]
fn every_search_that_fits_beats_random_play() {
    let strong = ["montecarlo:playouts=50", "mcts:sims=300", "mcts:sims=300,solver=off", "expectimax:depth=4"];
    let for_duels = ["alphabeta:nodes=300,memory=0.1", "puct:sims=300,memory=1", "solver:memory=0.1"];
    for (rules, player) in
        strong.iter().chain(&for_duels).map(|it| ("goal=90", it)).chain(strong.iter().map(|it| ("dice=on", it)))
    {
        let settings = Match::new(player.parse().unwrap(), "random".parse().unwrap(), 60);
        let score = settings.play(&Contest::new(race::<2>(rules)), &()).unwrap();
        assert!(score.sample().elo_interval().unwrap()[0] > 0.0, "{player} {rules}: {:?}", score.tally());
    }
    for player in for_duels.into_iter().chain(["mcts:solver=on"]) {
        let refusal = Player::new(&race::<2>("dice=on"), &player.parse().unwrap()).err().unwrap().to_string();
        assert!(refusal.contains("two players without chance"), "{refusal}");
    }
    assert!(!Traits::of(&race::<3>("")).is_duel());
}

#[test]
fn beam_is_a_player_for_one_player_without_chance() {
    let (puzzle, spec) = (race::<1>(""), "beam:width=3,depth=4,memory=1".parse().unwrap());
    let results = Run::new(vec![spec], 2).play(&Solo::new(puzzle.clone()), &()).unwrap();
    assert_eq!(Vec::from_iter(results.of(0).map(|(_, outcome)| outcome.score)), [1.0, 1.0]);
    assert!(Player::names(&puzzle).contains(&"beam") && !Player::names(&race::<2>("")).contains(&"beam"));
    let beam = "beam".parse().unwrap();
    for refusal in [Player::new(&race::<1>("dice=on"), &beam).err(), Player::new(&race::<2>(""), &beam).err()] {
        assert!(refusal.unwrap().to_string().contains("one player without chance"));
    }
    let refusal = Player::new(&puzzle, &"beam:memory=0".parse().unwrap()).err().unwrap();
    assert!(refusal.to_string().contains("more memory"), "{refusal}");
}

#[test]
fn three_players_get_matches_and_one_gets_runs() {
    let sides = ["mcts:sims=300", "random", "random"].map(|side| side.parse().unwrap());
    let score = Match::between(sides.into(), 60).play(&Contest::new(race::<3>("dice=on")), &()).unwrap();
    assert!(score.placing(0).win_rate_interval.unwrap()[0] > 1.0 / 3.0 && score.placing(0).mean_score > Some(1.0));

    let folder = tempfile::tempdir().unwrap();
    let mut run = Run::new(["random", "expectimax"].map(|player| player.parse().unwrap()).into(), 10);
    run.out = Some(folder.path().join("run"));
    let mut solo = Solo::new(race::<1>("dice=on"));
    let results = run.play(&solo, &()).unwrap();
    assert!(results.paired(0, 1).filter(|(random, searched)| searched.score > random.score).count() >= 9);
    solo.rules = "goal=9".to_owned();
    assert!(run.play(&solo, &()).unwrap_err().to_string().contains("its game is"));
}
