//! Gomoku's arrays, and the batched search on them.

use crate::{any_size, size, sprinkled};
use bitply_arena::Playable;
use bitply_arena::playable::Line;
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_gomoku::{Colour, Gomoku, Rule};
use bitply_learn::batched::{BatchedConfig, BatchedSearch, Method, SearchOutput, observe_all};

#[test]
fn planes_masks_and_actions_are_what_the_rules_say() {
    let rng = &mut Rng::new(1);
    for round in 0..400 {
        let (size, rule) = (any_size(rng), Rule::ALL[round % Rule::ALL.len()]);
        let (game, position) = (Gomoku::on(size, rule, Isa::best()), sprinkled(size, rule, [0.2, 0.1], rng));
        let [own, other] = [[Colour::Black, Colour::White], [Colour::White, Colour::Black]][round % 2];
        let (mut cells, mut legal) = (vec![9; 3 * size.area()], vec![true; size.area()]);
        observe_all(&game, [&position].into_iter(), Some(own as usize), &mut cells, &mut legal);
        let moves = Vec::from_iter(position.moves());
        for (action, point) in size.points().enumerate() {
            let planes = [position.at(point) == Some(own), position.at(point) == Some(other), own == Colour::Black];
            assert_eq!([0, 1, 2].map(|plane| cells[plane * size.area() + action]), planes.map(u8::from));
            assert_eq!(legal[action], moves.contains(&point), "{point} in {position:?}");
            assert_eq!(game.move_of(&position, action), legal[action].then_some(point));
        }
    }
}

#[test]
fn a_batched_search_allocates_only_as_it_starts_and_is_the_same_at_every_instruction_set() {
    for method in [Method::Puct, Method::Gumbel] {
        let results_on = |isa| {
            let (game, mut config, rng) =
                (Gomoku::on(size(5), Rule::Freestyle, isa), BatchedConfig::default(), &mut Rng::new(1));
            config.method = method;
            config.simulations = 700;
            config.noise = 0.5;
            config.temperature = 1.0;
            let (mut search, lines) =
                (BatchedSearch::new(game, config, isa).unwrap(), [0, 1].map(|_| Line::new(&game, 0)));
            search.start(lines.iter(), 3).unwrap();
            let (mut actions, mut values, mut visits) = ([0; 2], [0.0; 2], [0; 50]);
            let (policy, action_values) = (&mut [0.0; 50], &mut [0.0; 50]);
            let allocations = allocation_counter::measure(|| {
                while search.leaves().is_some() {
                    let logits = [0; 50].map(|_| 3.0 * rng.unit() as f32);
                    search.advance(&logits, &[0; 2].map(|_| rng.unit() as f32 - 0.5)).unwrap();
                }
                search.finish(SearchOutput {
                    actions: &mut actions,
                    values: &mut values,
                    visits: &mut visits,
                    policy,
                    action_values,
                });
            });
            assert_eq!((allocations.count_total, visits.iter().sum()), (0, 1400));
            (actions, values, visits, *policy)
        };
        let expected = results_on(Isa::SCALAR);
        assert!(Isa::available().all(|isa| results_on(isa) == expected));
    }
}
