//! The engine's side of the protocol: requests and their replies. A request that fails changes nothing.

use super::settings::{MOST_TABLE, MOST_THREADS};
use super::stones::{Block, BlockKind, Stones};
use super::thinker::{Channel, Given, Thinker};
use super::{integers, quoted, split_keyword, written};
use crate::rules::patterns::Patterns;
use crate::{Colour, Point, Size};
use bitply_core::simd::Isa;
use bitply_search::Score;
use std::time::Instant;

const ABOUT: &str =
    concat!("name=\"bitply\", version=\"", env!("CARGO_PKG_VERSION"), "\", author=\"the bitply developers\"");

/// `None` is no reply, and an error is sent after `ERROR`.
type Reply = Result<Option<String>, String>;
type Handler = fn(&mut Brain, &str, &mut Channel) -> Reply;

pub struct Brain {
    thinker: Thinker,
    /// `None` before `START`.
    stones: Option<Stones>,
    block: Option<Block>,
    /// The last request was one of Yixin's that is not offered, and the points and `DONE` that may follow are part of it.
    is_skipping: bool,
    /// Nothing but settings and empty lines has come since the engine's move in a game.
    is_opponents_turn: bool,
}

fn ok() -> Reply {
    Ok(Some("OK".to_owned()))
}

fn handler(keyword: &str) -> Option<Handler> {
    Some(match keyword {
        "START" => |brain, text, _| brain.start(text, !text.contains(',') && integers::<2>(text).is_some()),
        "RECTSTART" => |brain, text, _| brain.start(text, false),
        "RESTART" => |brain, _, _| brain.new_game(brain.stones()?.size),
        "BEGIN" => |brain, _, channel| brain.answer(brain.stones()?, 1, channel),
        "TURN" => |brain, text, channel| brain.answer(brain.after(text)?, 1, channel),
        "YXNBEST" => |brain, text, channel| {
            let lines = integers(text).and_then(|[lines]| usize::try_from(lines).ok()).filter(|&lines| lines > 0);
            let lines = lines.ok_or_else(|| format!("yxnbest takes a number of moves from 1, not {}", quoted(text)))?;
            let reply = brain.answer(brain.stones()?, lines, channel);
            brain.is_opponents_turn = false;
            reply
        },
        "PLAY" => |brain, text, _| {
            brain.stones = Some(brain.after(text)?);
            Ok(Some(written(brain.stones()?.read_point(text)?)))
        },
        "TAKEBACK" => |brain, text, _| {
            let mut stones = brain.stones()?;
            stones.take_back(stones.read_point(text)?)?;
            brain.stones = Some(stones);
            ok()
        },
        "BOARD" => |brain, _, _| brain.open(BlockKind::Board),
        "YXBOARD" => |brain, _, _| brain.open(BlockKind::YixinBoard),
        "SWAP2BOARD" => |brain, _, _| brain.open(BlockKind::Swap2),
        "YXSWAP2STEP1" => |brain, _, channel| brain.yixin_swap2(Stones::new(brain.stones()?.size), 0, channel),
        "YXSWAP2STEP2" => |brain, _, channel| brain.yixin_swap2(brain.stones()?, 3, channel),
        "YXSWAP2STEP3" => |brain, _, channel| brain.yixin_swap2(brain.stones()?, 5, channel),
        "YXSHOWINFO" => |_, _, channel| {
            // Without these, Yixin-Board offers one thread. It counts the table in powers of two of kilobytes.
            (channel.say)(&format!("MESSAGE INFO MAX_THREAD_NUM {MOST_THREADS}"));
            Ok(Some(format!("MESSAGE INFO MAX_HASH_SIZE {}", (MOST_TABLE >> 10).ilog2())))
        },
        // No move is ever blocked and there is no database, so there is nothing to reset or to report.
        "YXBLOCKRESET" | "YXBLOCKPATHRESET" => |_, _, _| Ok(None),
        "YXQUERYDATABASEALL" | "YXQUERYDATABASEALLT" | "YXQUERYDATABASEONE" | "YXQUERYDATABASETEXT" => |brain, _, _| {
            brain.is_skipping = true;
            Ok(None)
        },
        "YXSHOWFORBID" => |brain, _, _| brain.forbidden(),
        "YXHASHCLEAR" => |brain, _, _| {
            brain.thinker.clear();
            Ok(None)
        },
        "ABOUT" => |_, _, _| Ok(Some(ABOUT.to_owned())),
        _ => return None,
    })
}

impl Brain {
    pub fn new(isa: Isa, seed: u64, given: Option<Given>) -> Self {
        Self {
            thinker: Thinker::new(isa, seed, given),
            stones: None,
            block: None,
            is_skipping: false,
            is_opponents_turn: false,
        }
    }

    /// Deals with one line, and passes each line of the reply to `say`.
    pub fn take(&mut self, line: &str, should_stop: &(dyn Fn() -> bool + Sync), say: &mut dyn FnMut(&str)) {
        let ((keyword, rest), channel) =
            (split_keyword(line), &mut Channel { started: Instant::now(), should_stop, say });
        if std::mem::take(&mut self.is_skipping)
            && (keyword == "DONE" || line.is_empty() || integers::<2>(line).is_some())
        {
            self.is_skipping = keyword != "DONE";
            return;
        }
        self.is_opponents_turn &= matches!(keyword.as_str(), "" | "INFO");
        let reply = match (keyword.as_str(), handler(&keyword), &mut self.block) {
            ("" | "YXSTOP" | "STOP", ..) => Ok(None),
            ("INFO", ..) => self.set(rest),
            ("DONE", ..) => self.close(channel),
            (_, Some(handle), block) => {
                if block.take().is_some() {
                    (channel.say)(&format!("ERROR {keyword} came before the board's DONE"));
                }
                handle(self, rest, channel)
            }
            (_, None, Some(block)) => {
                block.add(line);
                Ok(None)
            }
            (_, None, None) => {
                self.is_skipping = keyword.starts_with("YX");
                Ok(Some(format!("UNKNOWN {}", quoted(line))))
            }
        };
        if let Some(reply) = reply.unwrap_or_else(|cause| Some(format!("ERROR {cause}"))) {
            (channel.say)(&reply);
        }
    }

    /// Thinks on the opponent's time, if that has been asked for.
    pub fn ponder(&mut self, should_stop: &(dyn Fn() -> bool + Sync)) {
        if self.is_opponents_turn && self.thinker.settings.ponders && !should_stop() {
            let position = self.stones().and_then(|stones| stones.position(self.thinker.settings.rule));
            position.iter().for_each(|position| self.thinker.ponder(position, should_stop));
        }
    }

    fn set(&mut self, text: &str) -> Reply {
        let (key, value) = split_keyword(text);
        self.thinker.settings.set(&key, value);
        if key == "HASH_SIZE" {
            // A large table is better made off the move clock. A failure is reported with the next move.
            self.thinker.make_table();
        }
        Ok(None)
    }

    fn stones(&self) -> Result<Stones, String> {
        self.stones.clone().ok_or_else(|| "START must come first".to_owned())
    }

    fn after(&self, point: &str) -> Result<Stones, String> {
        let mut stones = self.stones()?;
        stones.play(stones.read_point(point)?)?;
        Ok(stones)
    }

    /// Yixin-Board sends `start WIDTH HEIGHT`, and then points as row,column. The rules are the same on the transposed
    /// board, so that is the one that is kept, and points pass unchanged.
    fn start(&mut self, text: &str, is_yixin_board: bool) -> Reply {
        let sides = integers(text).or_else(|| integers(text).map(|[side]| [side; 2]));
        let [width, height] = sides.unwrap_or_default().map(|side| usize::try_from(side).unwrap_or(0));
        let refusal =
            |_| format!("a side must be from {} to {}, not {}", Size::LEAST_SIDE, Size::MOST_SIDE, quoted(text));
        let size = if is_yixin_board { Size::new(height, width) } else { Size::new(width, height) }.map_err(refusal)?;
        self.thinker.is_yixin_board = is_yixin_board;
        self.new_game(size)
    }

    fn new_game(&mut self, size: Size) -> Reply {
        let started = Instant::now();
        Patterns::of(self.thinker.settings.rule);
        self.stones = Some(Stones::new(size));
        self.thinker.clear();
        self.thinker.settings.new_game(started.elapsed());
        ok()
    }

    fn open(&mut self, kind: BlockKind) -> Reply {
        self.block = Some(Block::new(kind, self.stones().map(|stones| stones.size)));
        Ok(None)
    }

    fn close(&mut self, channel: &mut Channel) -> Reply {
        let block = self.block.take().ok_or("DONE came without a BOARD")?;
        match (block.kind, block.finish()?) {
            (BlockKind::Board, stones) => self.answer(stones, 1, channel),
            (BlockKind::Swap2, stones) => self.swap2(stones, channel),
            (BlockKind::YixinBoard, stones) => {
                self.stones = Some(stones);
                Ok(None)
            }
        }
    }

    fn answer(&mut self, mut stones: Stones, lines: usize, channel: &mut Channel) -> Reply {
        self.thinker.settings.check()?;
        let (point, _) = self.thinker.choose(&stones.position(self.thinker.settings.rule)?, lines, channel)?;
        stones.play(point)?;
        self.is_opponents_turn = true;
        self.finish_turn(stones, written(point), channel)
    }

    /// The stones to put down in Swap2, or none to take Black. It opens evenly, and later takes the colour that is ahead.
    fn swap2_choice(&mut self, stones: &Stones, channel: &mut Channel) -> Result<Vec<Point>, String> {
        self.thinker.settings.check()?;
        let position = stones.position(self.thinker.settings.rule)?;
        match stones.count() {
            0 => self.thinker.opening(&position, channel),
            3 | 5 => {
                let (point, score) = self.thinker.choose(&position, 1, channel)?;
                Ok(if score >= Score::DRAW { vec![point] } else { Vec::new() })
            }
            count => Err(format!("SWAP2BOARD takes 0, 3 or 5 stones, not {count}")),
        }
    }

    fn swap2(&mut self, mut stones: Stones, channel: &mut Channel) -> Reply {
        let points = self.swap2_choice(&stones, channel)?;
        points.iter().try_for_each(|&point| stones.play(point))?;
        let reply = Vec::from_iter(points.into_iter().map(written)).join(" ");
        self.finish_turn(stones, if reply.is_empty() { "SWAP".to_owned() } else { reply }, channel)
    }

    /// Yixin-Board takes the choice as messages, in which `YES` is Black. It asks for White's move by a `BOARD` of its own.
    fn yixin_swap2(&mut self, mut stones: Stones, count: usize, channel: &mut Channel) -> Reply {
        if stones.count() != count {
            return Err(format!("this step of Swap2 takes {count} stones, not {}", stones.count()));
        }
        let points = self.swap2_choice(&stones, channel)?;
        let reply = if count == 0 {
            points.iter().try_for_each(|&point| stones.play(point))?;
            let message =
                |(number, point): (u32, Point)| format!("MESSAGE SWAP2 MOVE{number} {} {}", point.x(), point.y());
            Vec::from_iter((1..).zip(points).map(message)).join("\n")
        } else {
            format!("MESSAGE SWAP2 SWAP{} {}", count / 2, if points.is_empty() { "YES" } else { "NO" })
        };
        self.finish_turn(stones, reply, channel)
    }

    fn finish_turn(&mut self, stones: Stones, reply: String, channel: &Channel) -> Reply {
        self.stones = Some(stones);
        self.thinker.settings.spend(channel.started.elapsed());
        Ok(Some(reply))
    }

    fn forbidden(&self) -> Reply {
        let position = self.stones()?.position(self.thinker.settings.rule)?;
        let fouls = position.fouls().filter(|_| position.to_move() == Colour::Black);
        Ok(Some(format!(
            "FORBID {}.",
            String::from_iter(fouls.map(|(point, _)| format!("{:02}{:02}", point.x(), point.y())))
        )))
    }
}

#[cfg(all(feature = "unit-tests", feature = "arena"))]
pub(crate) mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    pub(crate) fn it_ponders_only_when_asked_to_and_only_on_the_opponents_turn() {
        let mut brain = Brain::new(Isa::best(), 0, None);
        let searches =
            ["START 15", "INFO max_node 50", "BEGIN", "INFO pondering 1", "TURN 6,6", "TAKEBACK 6,6"].map(|line| {
                let polls = AtomicU32::new(0);
                brain.take(line, &|| false, &mut |_| ());
                brain.ponder(&|| polls.fetch_add(1, Relaxed) == 3);
                polls.into_inner() > 3
            });
        assert_eq!(searches, [false, false, false, true, true, false]);
    }
}
