//! `2048 train`.

use bitply_2048::ntuple::{Changes, Learner, NetworkError, Stages, Training, Tuples};
use bitply_cli::options::{self, Options};
use bitply_cli::output::{complain, grouped, print};
use bitply_cli::training::{BudgetArgs, TrainingArgs};
use bitply_cli::{Status, input};
use bitply_learn::Snapshot;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    training: TrainingArgs,
    /// The memory for the weights and their learning rates, in MB, or with a unit as in 8GB
    #[arg(long, value_name = "SIZE", default_value = "5GB", value_parser = options::bytes, allow_negative_numbers = true)]
    memory: usize,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What is learned, and how")]
struct Settings {
    /// 4x6, 8x6, 4x6m, 5x4, or tuples of the cells 0 to f, as in 0123,4567,0145 [default: 4x6m]
    #[arg(long, value_name = "NAME|TUPLES")]
    network: Option<Tuples>,
    /// The tiles at which other weights take over, or none [default: 16384,24576]
    #[arg(long, value_name = "TILES")]
    stages: Option<Stages>,
    /// The value of every board in a new network [default: 0]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    optimistic: Option<f32>,
    /// How the weights change [default: tc]
    #[arg(long)]
    method: Option<Update>,
    /// The learning rate, up to 1 [default: 1 for tc, 0.1 for td]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    rate: Option<f32>,
    /// How much the errors of later moves count, from 0 to 0.9 [default: 0.7]
    #[arg(long, value_name = "L", allow_negative_numbers = true)]
    lambda: Option<f32>,
    /// After a loss, play on from this share of the way to it, up to 0.99; 0 for never [default: 0.85]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    restart: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Update {
    /// Temporal differences, at one rate
    Td,
    /// Temporal coherence: a rate for each weight
    Tc,
}

impl Args {
    fn learner(&self, is_resumed: bool) -> Result<Learner, NetworkError> {
        let (given, mut changes) = (&self.settings, Changes::default());
        changes.tuples = given.network.clone();
        changes.stages = given.stages.clone();
        changes.optimism = given.optimistic;
        changes.memory = Some(self.memory as u64);
        changes.coherence = given.method.map(|update| update == Update::Tc);
        changes.rate = given.rate;
        changes.lambda = given.lambda;
        changes.restart = given.restart;
        changes.learner(is_resumed.then_some(&self.training.out))
    }

    fn warn_of_surprises(&self, is_resumed: bool) {
        let (out, given) = (self.training.out.display(), &self.settings);
        if is_resumed && given.optimistic.is_some() {
            complain(format!("--optimistic is for a new network, and does not change {out}"));
        }
        if given.network.iter().any(|tuples| tuples.to_string().split(' ').any(|tuple| tuple.len() == 1)) {
            complain("the network has a tuple of one cell; the cells of one tuple are written together, as in 0123");
        }
        self.training.warn_of_comma();
    }
}

pub fn run(args: &Args, options: &Options) -> anyhow::Result<Status> {
    let claimed = args.training.claim::<Learner>(&[])?;
    let (out, is_resumed) = (&args.training.out, claimed.is_resumed);
    let mut learner = args.learner(is_resumed).map_err(|error| match error {
        NetworkError::TooLarge { .. } => anyhow::anyhow!("{error}; raise --memory, or use fewer tuples or stages"),
        _ => error.into(),
    })?;
    args.warn_of_surprises(is_resumed);
    let mut training = Training::games(args.budget.games());
    (training.time, training.seed) = (args.budget.seconds, options.seed);
    (training.threads, training.isa) = (options.threads(), options.simd);

    let before = learner.record().clone();
    let (learner, status) = claimed.drive(args.budget.seconds, Some(before.seconds), |driver| {
        learner.train(&training, driver, |learner| {
            driver.round(learner);
            Ok(())
        })?;
        Ok(learner)
    })?;
    if options.json {
        print(learner.describe(&input::name(out), &before))?;
    } else {
        print(format!(
            "{}: {}; {} moves a second",
            out.display(),
            learner.summary(),
            grouped(learner.speed_since(&before), 0)
        ))?;
    }
    Ok(status)
}
