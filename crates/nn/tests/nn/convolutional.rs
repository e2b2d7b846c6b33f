//! Every evaluator against the plain loops, on random networks.

use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_nn::{Floats, Incremental, Network, Output, reference};
use safetensors::{Dtype, tensor::TensorView};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

#[derive(Clone)]
struct Draft {
    labels: HashMap<String, String>,
    tensors: BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>,
}

impl Draft {
    fn random(planes: usize, channels: usize, blocks: usize, rng: &mut Rng) -> Self {
        let sizes = [("planes", planes), ("channels", channels), ("blocks", blocks), ("heads", 2), ("hidden", 5)];
        let sizes = sizes.into_iter().chain([("width", 9), ("height", 9)]).map(|(key, size)| (key, size.to_string()));
        let labels = sizes.chain([("format", "bitply-network 1".to_owned())]).map(|(key, text)| (key.to_owned(), text));
        let mut draft = Self { labels: labels.collect(), tensors: BTreeMap::new() };
        for layer in 0..=2 * blocks {
            let shape = [channels, if layer == 0 { planes } else { channels }, 3, 3];
            let (name, reach) = (|part| format!("layers.{layer}.{part}"), 1.0 / (shape[1] as f32 * 4.0).sqrt());
            let steps = (0..shape.iter().product()).map(|_| (rng.below(33) as i8 - 16) as u8).collect();
            draft.tensors.insert(name("int8"), (Dtype::I8, shape.to_vec(), steps));
            draft.fill(&name("weight"), &shape, [-reach, reach], rng);
            draft.fill(&name("bias"), &[channels], [-0.2, 0.3], rng);
            let scale = reach / if layer == 0 { 8.0 } else { 1000.0 };
            draft.fill(&name("weight_scale"), &[channels], [scale / 2.0, scale], rng);
            draft.fill(&name("output_scale"), &[channels], [0.004, 0.03], rng);
        }
        draft.fill("policy.weight", &[2, channels], [-0.3, 0.3], rng);
        draft.fill("hidden.weight", &[5, 2 * channels], [-0.1, 0.1], rng);
        draft.fill("hidden.bias", &[5], [0.0, 1.0], rng);
        draft.fill("value.weight", &[2, 5], [-1.0, 1.0], rng);
        draft.fill("value.bias", &[2], [-1.0, 1.0], rng);
        draft
    }

    fn fill(&mut self, name: &str, shape: &[usize], [least, most]: [f32; 2], rng: &mut Rng) {
        let values = (0..shape.iter().product()).map(|_| least + (most - least) * rng.unit() as f32);
        self.tensors.insert(name.to_owned(), (Dtype::F32, shape.to_vec(), values.flat_map(f32::to_le_bytes).collect()));
    }

    fn bytes(&self) -> Vec<u8> {
        let views = self
            .tensors
            .iter()
            .map(|(name, (dtype, shape, bytes))| (name, TensorView::new(*dtype, shape.clone(), bytes).unwrap()));
        safetensors::serialize(views, Some(self.labels.clone())).unwrap()
    }

    fn network(&self) -> Arc<Network> {
        Arc::new(Network::from_bytes(&self.bytes()).unwrap())
    }
}

fn assert_close(found: &Output, expected: &Output) {
    let pairs = found.policy.iter().zip(&expected.policy).chain([(&found.value, &expected.value)]);
    pairs.for_each(|(found, expected)| assert!((found - expected).abs() < 1e-4, "{found} is not {expected}"));
    assert_eq!(found.policy.len(), expected.policy.len());
}

fn random_input(cells: usize, rng: &mut Rng) -> Vec<u32> {
    (0..cells).map(|_| rng.next_u64() as u32).collect()
}

#[test]
fn every_evaluator_agrees_with_the_loops() {
    let rng = &mut Rng::new(1);
    let cases =
        [(1, 1, 0, 1, 1), (4, 64, 2, 13, 11), (32, 33, 1, 2, 7), (3, 8, 3, 64, 3), (9, 70, 1, 5, 6), (2, 5, 1, 1, 64)];
    for (planes, channels, blocks, width, height) in cases {
        let network = Draft::random(planes, channels, blocks, rng).network();
        let inputs = [(); 2].map(|()| random_input(width * height, rng));
        let expected = [reference::fp32, reference::int8]
            .map(|loops| [0, 1].map(|head| loops(&network, &inputs[head], width, head)));
        for isa in Isa::available() {
            let mut floats =
                [Floats::new, Floats::direct].map(|make| make(network.clone(), width, height, isa).unwrap());
            let mut bytes = Incremental::new(network.clone(), width, height, 0, isa).unwrap();
            for (head, input) in inputs.iter().enumerate() {
                floats.iter_mut().for_each(|floats| assert_close(floats.evaluate(input, head), &expected[0][head]));
                assert_close(bytes.evaluate(input, head, 0, []), &expected[1][head]);
            }
        }
    }
}

#[test]
fn the_largest_sums_that_a_file_may_have_do_not_overflow() {
    let rng = &mut Rng::new(2);
    let mut draft = Draft::random(1, 64, 1, rng);
    draft.fill("layers.0.bias", &[64], [99.0; 2], rng);
    draft.fill("layers.1.bias", &[64], [0.5; 2], rng);
    draft.fill("layers.1.weight_scale", &[64], [3e-7; 2], rng);
    // The sixteen weights that share a lane add up to 258, or to -258.
    let weight = |at: usize| (16 + i8::from(at / 9 % 32 < 4)) * [1, -1][at / (64 * 9) % 2];
    draft.tensors.get_mut("layers.1.int8").unwrap().2 = (0..64 * 64 * 9).map(|at| weight(at) as u8).collect();
    let network = draft.network();
    for isa in Isa::available() {
        let mut bytes = Incremental::new(network.clone(), 4, 4, 0, isa).unwrap();
        assert_close(bytes.evaluate(&[1; 16], 0, 0, []), &reference::int8(&network, &[1; 16], 4, 0));
    }
    draft.tensors.get_mut("layers.1.int8").unwrap().2[0] += 1;
    assert!(Network::from_bytes(&draft.bytes()).err().unwrap().to_string().contains("layers.1.int8 has a run"));
}

#[test]
fn the_first_layer_takes_any_planes_and_any_weights() {
    let rng = &mut Rng::new(6);
    for planes in 1..=32 {
        let mut draft = Draft::random(planes, 6, 0, rng);
        draft.fill("layers.0.weight_scale", &[6], [0.005 / planes as f32; 2], rng);
        draft.fill("layers.0.output_scale", &[6], [0.1; 2], rng);
        let weight = |at| [127, 128, rng.next_u64() as u8][at / (planes * 9) % 3];
        draft.tensors.get_mut("layers.0.int8").unwrap().2 = (0..6 * planes * 9).map(weight).collect();
        let (network, input) = (draft.network(), random_input(8 * 7, rng));
        let expected = reference::int8(&network, &input, 8, 0);
        for isa in Isa::available() {
            let mut bytes = Incremental::new(network.clone(), 8, 7, 0, isa).unwrap();
            assert_close(bytes.evaluate(&input, 0, 0, []), &expected);
        }
    }
}

#[test]
fn incremental_equals_full_after_any_moves_and_undos() {
    let (rng, width, height) = (&mut Rng::new(3), 11, 8);
    let network = Draft::random(3, 20, 2, rng).network();
    let mut full = Incremental::new(network.clone(), width, height, 0, Isa::best()).unwrap();
    // Small caches evict, and few keys clash.
    for (isa, (bytes, keys)) in
        Isa::available().flat_map(|isa| [(0, 999), (70_000, 999), (70_000, 5), (1 << 22, 999)].map(|case| (isa, case)))
    {
        let mut evaluator = Incremental::new(network.clone(), width, height, bytes, isa).unwrap();
        let (mut input, mut line) = (vec![4; width * height], Vec::new());
        for step in 0..150 {
            match line.pop_if(|_| rng.below(5) < 2) {
                Some((cell, old, _)) => input[cell] = old,
                None => {
                    let cell = rng.below(input.len() as u32) as usize;
                    line.push((cell, std::mem::replace(&mut input[cell], rng.below(8)), u64::from(rng.below(keys))));
                }
            }
            if rng.below(4) > 0 {
                let (key, like) = (line.last().map_or(0, |step| step.2), line.iter().rev().map(|step| step.2));
                full.clear();
                assert_eq!(evaluator.evaluate(&input, step % 2, key, like), full.evaluate(&input, step % 2, 0, []));
            }
        }
    }
}

#[test]
fn what_is_kept_after_a_clear_does_not_depend_on_the_past() {
    let rng = &mut Rng::new(5);
    let network = Draft::random(3, 20, 2, rng).network();
    let inputs = [(); 12].map(|()| random_input(25, rng));
    let visits = [(); 60].map(|()| rng.below(12) as usize);
    let mut evaluator = Incremental::new(network, 5, 5, 40_000, Isa::best()).unwrap();
    let [first, rest @ ..] = [(); 5].map(|()| {
        evaluator.clear();
        let before = evaluator.evaluations();
        visits.map(|at| {
            evaluator.evaluate(&inputs[at], 0, at as u64, []);
            evaluator.evaluations() - before
        })
    });
    assert!((13..55).contains(&first[59]), "some positions must be kept, and some evicted: {first:?}");
    assert_eq!(rest, [first; 4]);
}

#[test]
fn a_kept_position_is_not_counted_and_nothing_is_allocated() {
    let rng = &mut Rng::new(4);
    let network = Draft::random(4, 16, 1, rng).network();
    let mut bytes = Incremental::new(network.clone(), 9, 9, 100_000, Isa::best()).unwrap();
    let mut floats = Floats::new(network, 9, 9, Isa::best()).unwrap();
    let inputs = Vec::from_iter((0..100).map(|_| random_input(81, rng)));
    let counted = allocation_counter::measure(|| {
        for (input, key) in inputs.iter().zip(1..) {
            let values = [0, 1].map(|head| bytes.evaluate(input, head, key, [key / 2]).value);
            assert!(values[0] != values[1] && floats.evaluate(input, 0).value.is_finite());
        }
    });
    assert_eq!((counted.count_total, bytes.evaluations()), (0, 100));
}

#[test]
fn damage_is_named() {
    let draft = Draft::random(4, 8, 1, &mut Rng::new(5));
    let labelled = |key: &str, text: &str| {
        let mut draft = draft.clone();
        draft.labels.insert(key.to_owned(), text.to_owned());
        draft.bytes()
    };
    let filled = |name, shape: &[usize], value| {
        let mut draft = draft.clone();
        draft.fill(name, shape, [value; 2], &mut Rng::new(0));
        draft.bytes()
    };
    let whole = draft.bytes();
    let cases = [
        (whole[..whole.len() - 1].to_vec(), "cut short, in the tensor layers.2.int8"),
        (whole[..100].to_vec(), "not a whole safetensors file"),
        ([&whole[..], b"\n"].concat(), "not a whole safetensors file"),
        (vec![], "not a whole safetensors file"),
        (labelled("format", "bitply-network 2"), "version is \"2\""),
        (labelled("format", "pt"), "format is \"pt\""),
        (labelled("channels", "9"), "layers.0.weight must be F32 [9, 4, 3, 3], not F32 [8, 4, 3, 3]"),
        (labelled("channels", "-1"), "must give channels"),
        (labelled("blocks", "2"), "no tensor layers.3.weight"),
        (labelled("blocks", "0"), "layers.1.weight is one more"),
        (filled("value.bias", &[2], f32::NAN), "value.bias holds NaN"),
        (filled("layers.1.output_scale", &[8], 0.0), "layers.1.output_scale holds 0"),
    ];
    for (bytes, cause) in cases {
        let found = Network::from_bytes(&bytes).err().unwrap().to_string();
        assert!(found.contains(cause), "{found}");
    }
    assert!(Incremental::new(draft.network(), 65, 1, 0, Isa::SCALAR).is_err());
}
