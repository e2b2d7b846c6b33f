//! One game under CodinGame's protocol and clocks, for `bitply match referee`: `-p1 'BOT' -p2 'BOT' -d seed=N`.
//!
//! A bot's command is split at spaces, and `{seed}` in it stands for the seed. A bot scores 2 for a win, 1 for a draw and
//! 0 for a loss, or -1 if it is late or its move is not legal.

use bitply_search::{Game, Turn};
use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use uttt::{Move, Position, Uttt};

const FIRST_TURN: Duration = Duration::from_millis(1_000);
const LATER_TURNS: Duration = Duration::from_millis(100);

struct Bot {
    child: Child,
    answers: Receiver<String>,
    time: Duration,
}

impl Bot {
    fn start(command: &str) -> Result<Self, Box<dyn Error>> {
        let mut words = command.split_whitespace();
        let mut program = Command::new(words.next().ok_or("a bot's command is empty")?);
        let started = program.args(words).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.map_err(|cause| format!("cannot start {command}: {cause}"))?;
        let (output, (sender, answers)) = (child.stdout.take().ok_or("a bot has no output")?, channel());
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        std::thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
        Ok(Self { child, answers, time: FIRST_TURN })
    }

    fn choose(&mut self, position: &Position, last: Option<Move>) -> Result<Move, Box<dyn Error>> {
        let (mut legal, text) = (Vec::new(), |mv: Move| format!("{} {}", mv.row(), mv.column()));
        Uttt.moves(position, |mv| legal.push(mv));
        let moves = String::from_iter(legal.iter().map(|&mv| text(mv) + "\n"));
        let turn = format!("{}\n{}\n{moves}", last.map_or("-1 -1".to_owned(), text), legal.len());
        self.child.stdin.as_mut().ok_or("it has no input")?.write_all(turn.as_bytes())?;
        let answer = self.answers.recv_timeout(std::mem::replace(&mut self.time, LATER_TURNS));
        let answer = answer.map_err(|_| "it gave no answer in time")?;
        let is_named = |mv: &Move| answer.split_whitespace().take(2).eq(text(*mv).split(' '));
        Ok(legal.into_iter().find(is_named).ok_or(format!("{answer:?} is no legal move"))?)
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn play(bots: &mut [Bot; 2]) -> [i32; 2] {
    let (mut position, mut last) = (Position::START, None);
    while let Turn::Player(mover) = Uttt.turn(&position) {
        match bots[mover].choose(&position, last) {
            Ok(mv) => {
                eprint!("{}{} ", mv.row(), mv.column());
                position = Uttt.play(&position, mv);
                last = Some(mv);
            }
            Err(cause) => {
                eprintln!("\nplayer {}: {cause}", mover + 1);
                return [0, 1].map(|seat| if seat == mover { -1 } else { 2 });
            }
        }
    }
    Uttt.final_values(&position).map(|share| (2.0 * share) as i32)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args());
    let value = |flag: &str| arguments.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1].as_str());
    let seed = value("-d").and_then(|settings| settings.strip_prefix("seed=")).unwrap_or("1");
    let start = |flag: &str| Bot::start(&value(flag).ok_or(format!("give a bot as {flag}"))?.replace("{seed}", seed));
    let [first, second] = play(&mut [start("-p1")?, start("-p2")?]);
    println!("{first}\n{second}");
    Ok(())
}
