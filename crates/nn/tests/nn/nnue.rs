//! The incremental evaluator on every instruction set, against the plain loops; and the weight file.

use bitply_core::Rng;
use bitply_core::hash::{combine, mix};
use bitply_core::simd::Isa;
use bitply_nn::nnue::{ACTIVATION_UNIT, Identity, Layout, Nnue, NnueEvaluator, OUTPUT_UNIT, fingerprint, reference};
use bitply_search::{Evaluator, Features, Game, PRIOR_UNIT, Score, Turn};

/// A game without end. A move toggles a few bits, or with move 0 about half of them, and not every move passes the turn.
struct Toggles;

impl Game for Toggles {
    type Position = (u128, usize);
    type Move = usize;
    type Values = [f64; 2];
    const MAX_MOVES: usize = 5;
    const MOVE_NUMBERS: usize = 5;
    const FEATURES: usize = 200;

    fn turn(&self, position: &Self::Position) -> Turn {
        Turn::Player(position.1)
    }
    fn moves(&self, _: &Self::Position, visit: impl FnMut(usize)) {
        (0..5).for_each(visit);
    }
    fn play(&self, position: &Self::Position, mv: usize) -> Self::Position {
        let hash = combine(self.key(position), mv as u64);
        let toggled = if mv == 0 { u128::from(hash) * u128::from(mix(hash)) } else { (mv as u128) << (hash % 125) };
        (position.0 ^ toggled, position.1 ^ usize::from(mv != 1))
    }
    fn key(&self, position: &Self::Position) -> u64 {
        combine(mix(position.0 as u64), (position.0 >> 64) as u64)
    }
    fn move_number(&self, mv: usize) -> usize {
        mv
    }
    fn features(&self, position: &Self::Position, player: usize, active: &mut Features) {
        active.insert_bits(72 * player, position.0);
        active.insert(199 * (1 - player));
    }
}

const START: (u128, usize) = (0, 0);

fn network(width: usize, mut weight: impl FnMut() -> i8) -> Nnue {
    let layout = Layout::new(Toggles::FEATURES, Toggles::MOVE_NUMBERS, width).unwrap();
    let identity = Identity { game: "toggles".to_owned(), fingerprint: fingerprint(&Toggles, &START) };
    let weights = Vec::from_iter((0..layout.weights()).map(|_| weight()));
    Nnue::new(identity, layout, weights, (0..layout.biases()).map(|_| 4 * i16::from(weight())).collect())
}

/// The score for the mover, and each move's prior.
fn by_the_loops(network: &Nnue, &(bits, mover): &(u128, usize)) -> (Score, [i16; 5]) {
    let mut activations = vec![0; network.layout().width()];
    for (half, player) in activations.chunks_mut(network.layout().width() / 2).zip([mover, 1 - mover]) {
        let mut words = [0; 4];
        let active = (0..128).filter(|bit| bits >> bit & 1 == 1).map(|bit| 72 * player + bit);
        active.chain([199 * (1 - player)]).for_each(|feature| words[feature / 64] |= 1 << (feature % 64));
        reference::activate(network, &words, half);
    }
    let scaled = |logit: i32, unit: i64| i64::from(logit) * unit / i64::from(OUTPUT_UNIT * ACTIVATION_UNIT);
    let prior = |mv: usize| scaled(reference::neuron(network, &activations, Layout::POLICY + mv), PRIOR_UNIT.into());
    let points = scaled(reference::value(network, &activations), Score::POINTS_PER_LOGIT as i64);
    (Score::estimate(points as i32), std::array::from_fn(|mv| prior(mv).clamp(-8_000, 8_000) as i16))
}

#[test]
fn any_walk_through_a_tree_agrees_with_the_loops() {
    let mut rng = Rng::new(1);
    let mut networks = [64, 192, 1024].map(|width| network(width, || rng.below(41) as i8 - 20)).to_vec();
    networks.extend([network(128, || [i8::MIN, i8::MAX][rng.below(2) as usize]), network(1024, || i8::MAX)]);
    for (network, isa) in networks.iter().flat_map(|network| Isa::available().map(move |isa| (network, isa))) {
        let mut evaluator = NnueEvaluator::new(&Toggles, &START, network.clone(), Some(isa)).unwrap();
        let (mut position, mut line) = (START, Vec::new());
        // It goes down past the accumulators' slots, and then back up.
        for step in 0..300 {
            if let Some((before, mv)) = line.pop_if(|_| rng.below(5) < if step < 170 { 1 } else { 4 }) {
                evaluator.undone(&Toggles, &before, mv);
                position = before;
            } else {
                let mv = rng.below(5) as usize;
                evaluator.played(&Toggles, &position, mv);
                line.push((position, mv));
                position = Toggles.play(&position, mv);
            }
            if rng.below(3) > 0 {
                let found = allocation_counter::measure(|| _ = evaluator.score(&Toggles, &position, 0));
                let priors = std::array::from_fn(|mv| evaluator.prior(&Toggles, &position, mv));
                let score = evaluator.score(&Toggles, &position, position.1);
                assert_eq!(((score, priors), found.count_total), (by_the_loops(network, &position), 0), "{isa:?}");
            }
        }
    }
}

/// Files hold it.
#[test]
fn the_fingerprint_never_changes() {
    assert_eq!(fingerprint(&Toggles, &START), 15_046_005_001_827_185_558);
}

#[test]
fn a_file_comes_back_whole_or_is_refused() {
    let mut rng = Rng::new(2);
    let network = network(64, || rng.below(256) as i8);
    let bytes = network.to_bytes();
    assert_eq!(Nnue::from_bytes(&bytes).as_ref(), Ok(&network));
    let mut flipped = bytes.clone();
    flipped[5_000] ^= 1;
    let as_text = Vec::from_iter(
        bytes.iter().flat_map(|byte| if *byte == b'\n' { b"\r\n" } else { std::slice::from_ref(byte) }).copied(),
    );
    for (bytes, cause) in
        [(&bytes[..900], "cut short"), (&flipped, "damaged"), (&as_text, "text mode"), (&[], "not weights")]
    {
        let refusal = Nnue::from_bytes(bytes).unwrap_err().to_string();
        // `bundle` knows a bot's refusal of its weights by these first words.
        let is_known = ["the weights", "these are not weights"].iter().any(|words| refusal.starts_with(words));
        assert!(is_known && refusal.contains(cause), "{refusal}");
    }
    let refusal = NnueEvaluator::new(&Toggles, &(1, 0), network, None).err().unwrap();
    assert!(refusal.to_string().starts_with("the weights are for toggles with other features"));
}
