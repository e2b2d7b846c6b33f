//! Bots under an outside referee.

use bitply_arena::league::League;
use bitply_arena::matches::{Host, Hypothesis, Match, RefereeCommand, Score, read_scores};
use bitply_arena::{Error, Saved};
use bitply_testing::{BOT_SCRIPT, REFEREE_SCRIPT};
use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

/// A folder with the test referee and its bot. `$D` stands for it in commands and scripts.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("referee.sh", REFEREE_SCRIPT);
        folder.write("bot.sh", BOT_SCRIPT);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn expand(&self, text: &str) -> String {
        text.replace("$D", self.0.path().to_str().unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), self.expand(text)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A referee that first runs a script.
    fn referee(&self, first: &str, seats: usize) -> RefereeCommand {
        self.write("first.sh", &format!("{first}\n. $D/referee.sh"));
        RefereeCommand::new(&self.expand("sh '$D/first.sh'"), seats).unwrap()
    }

    fn play(&self, referee: &RefereeCommand, bots: &[&str], set: impl Fn(&mut Match)) -> Result<Score, Error> {
        let host = Host::referee(referee)?;
        let mut settings = Match::between(bots.iter().map(|bot| host.player(&self.expand(bot)).unwrap()).collect(), 8);
        settings.out = Some(self.path("out"));
        settings.records = Some(self.path("records"));
        set(&mut settings);
        settings.play_on(&host, &())
    }

    fn games(&self) -> Vec<Value> {
        self.read("out").lines().skip(1).map(|line| line.parse().unwrap()).collect()
    }
}

/// Counts the referee's runs in `n`, from 1.
const COUNT: &str = "echo >>$D/runs; n=$(wc -l <$D/runs)";

#[test]
fn scores_are_found_among_other_lines() {
    for (output, scores) in [
        ("WARNING: 3 things\n12 maps\n 7\r\n-1\nseed=4\n9\n", Some(vec![7, -1])),
        ("1 2 3\n4\n5\n", Some(vec![4, 5])),
        ("10 20\n", Some(vec![10, 20])),
        ("7\n", None),
        ("1.5\n2.5\n", None),
    ] {
        assert_eq!(read_scores(output, 2), scores, "{output}");
    }
}

#[test]
fn each_seed_is_played_from_each_seat_and_a_loss_can_be_replayed() {
    for seats in 2..=4 {
        let (folder, bots) = (Folder::new(), ["echo 1", "sh $D/bot.sh 20", "echo 60", "echo 0"]);
        let referee = folder.referee("echo noise >&2", seats);
        let score = folder.play(&referee, &bots[..seats], |it| it.games = 12).unwrap();
        let games = folder.games();
        for round in games.chunks(seats) {
            let firsts = Vec::from_iter(round.iter().map(|game| game["seats"][0].as_u64().unwrap() as usize));
            assert_eq!(firsts, Vec::from_iter(0..seats));
            assert!(round.iter().all(|game| game["seed"] == round[0]["seed"] && game["scores"][0] == 1));
        }
        assert_ne!(games[0]["seed"], games[seats]["seed"]);
        assert_eq!(folder.read("records/game-000005.json").trim(), format!("{{\"seed\": {}}}", games[5]["seed"]));
        assert_eq!(folder.read("records/game-000005.stderr"), "noise\n");

        let replay = Command::new("sh").args(["-c", score.replay_of_loss(0).unwrap()]).output().unwrap();
        assert_eq!(json!(read_scores(&String::from_utf8(replay.stdout).unwrap(), seats)), games[0]["scores"]);
        let saved = Saved::new(folder.read("out").as_bytes()).unwrap().score().unwrap();
        assert_eq!((saved.tally(), saved.independent()), ([0, 0, 12], 12.0 / seats as f64));
    }
}

#[test]
fn a_bot_that_is_a_folder_is_known_by_its_sources() {
    let folder = Folder::new();
    for name in ["bot/src", "bot/build"] {
        fs::create_dir_all(folder.path(name)).unwrap();
    }
    ["bot/src/main.c", "bot/build/main.o"].iter().for_each(|name| folder.write(name, "1"));
    #[cfg(unix)]
    std::os::unix::fs::symlink("gone", folder.path("bot/.#main.c")).unwrap();
    let referee = folder.referee("echo >>$D/bot/build/main.o; echo 1; echo 0; exit", 2);
    let play = |games| folder.play(&referee, &["$D/bot", "other"], |it| it.games = games);
    assert_eq!([play(4), play(8)].map(|score| score.unwrap().tally()), [[2, 0, 2], [4, 0, 4]]);
    folder.write("bot/src/main.c", "2");
    assert!(play(12).unwrap_err().to_string().contains("main.c has changed"));
}

#[test]
fn a_failure_of_the_referee_does_not_clear_a_broken_bot() {
    let folder = Folder::new();
    let referee = folder.referee(&format!("{COUNT}; [ $n = 1 ] && exit 1"), 2);
    let outcome = folder.play(&referee, &["echo 1", "echo -1"], |it| (it.games, it.threads) = (40, 1));
    assert!(matches!(outcome, Err(Error::Broken { .. })), "{:?}", outcome.map(|score| score.tally()));

    // Nor does one fault among such failures condemn it.
    let folder = Folder::new();
    let referee = folder.referee(&format!("{COUNT}; [ $n -lt 4 ] && exit 1; [ $n = 4 ] && echo -1 && echo -1"), 2);
    assert!(folder.play(&referee, &["echo 1", "echo 2"], |it| it.threads = 1).is_ok());
}

#[test]
fn a_match_is_resumed_only_with_the_same_programs() {
    let (folder, bots) = (Folder::new(), ["sh $D/bot.sh 200", "sh $D/bot.sh 0"]);
    let referee = folder.referee(COUNT, 2);
    folder.play(&referee, &bots, |_| ()).unwrap();
    let test = |it: &mut Match| (it.games, it.sprt) = (1_000, "0,200".parse().ok());
    let score = folder.play(&referee, &bots, test).unwrap();
    assert_eq!((score.verdict(), score.tally()[0] as usize), (Some(Hypothesis::H1), folder.read("runs").len()));
    folder.write("bot.sh", "echo 1");
    assert!(folder.play(&referee, &bots, test).unwrap_err().to_string().contains("bot.sh has changed"));
}

#[test]
fn versions_that_play_alone_are_compared_seed_by_seed() {
    let folder = Folder::new();
    folder.write("seed.sh", "read -r seed seat; echo $((seed % 1000 + $1 + seed % 2 * $1))");
    let score =
        folder.play(&folder.referee("", 1), &["sh $D/seed.sh 0", "sh $D/seed.sh 5"], |it| it.games = 20).unwrap();
    let [first, second] = [0, 1].map(|side| score.solo_scores(side));
    assert!(first.scores.len() == 20 && first.scores.iter().all(|game| game.score == game.seed % 1000));
    let ([low, high], [least, most]) = (second.differences[0].interval.unwrap(), first.mean_score_interval.unwrap());
    assert!(5.0 < low && high < 10.0 && most - least > 100.0);
    assert!(folder.path("records/game-000019.b.json").exists());
}

#[test]
fn seeds_that_change_nothing_get_a_warning() {
    for (bot, warnings) in [("echo 1", 1), ("sh $D/bot.sh 0", 0)] {
        let folder = Folder::new();
        let score = folder.play(&folder.referee("", 1), &[bot], |it| it.games = 10).unwrap();
        assert_eq!(score.warnings().len(), warnings);
    }
}

#[test]
fn a_negative_score_is_the_bots_fault() {
    let folder = Folder::new();
    let referee = folder.referee("", 2);
    folder.write("second.sh", "read -r seed seat; [ $seat = 2 ] && echo 9 || echo oops >&2");
    let summary = json!(folder.play(&referee, &["echo 1", "sh $D/second.sh"], |_| ()).unwrap().summary());
    let fault = &summary["faults"][0];
    assert_eq!(
        json!([summary["wins"], summary["fault_count"], fault["side"], fault["stderr"]]),
        json!([4, 4, "b", "oops\n"])
    );

    let folder = Folder::new();
    let error = folder.play(&referee, &["echo 1", "./missing"], |_| ()).unwrap_err().to_string();
    assert!(error.contains("./missing failed in each of its first 4 games") && error.contains("not found"), "{error}");
    assert!(folder.games().is_empty());
    // The file has no games, so the corrected command may use it. After that it is taken.
    assert_eq!(folder.play(&referee, &["echo 1", "echo 2"], |_| ()).unwrap().tally(), [0, 0, 8]);
    let error = folder.play(&referee, &["echo 1", "echo 3"], |_| ()).unwrap_err().to_string();
    assert!(error.contains("other settings: its players are") && folder.games().len() == 8, "{error}");
}

#[test]
fn a_game_in_which_the_referee_fails_counts_for_nobody() {
    let folder = Folder::new();
    let referee = folder.referee(&format!("{COUNT}; [ $n = 2 ] && exit 3; [ $n = 8 ] && exit"), 2);
    for _ in 0..2 {
        let score = folder.play(&referee, &["echo 2", "echo 1"], |_| ()).unwrap();
        assert_eq!((score.tally(), score.pentanomial().0, score.fault_count(None)), ([6, 0, 0], [0, 0, 0, 0, 2], 0));
        assert!(score.is_complete() && score.warnings()[0].contains("failed in 2 games"));
    }
    assert_eq!(folder.read("runs").len(), 8);
}

#[test]
fn a_referee_that_keeps_failing_stops_the_run() {
    for (failure, cause, games) in [
        ("echo 1; echo 2; exit 3", "5 times in a row: on seed", 99),
        ("echo 1; exit", "did not print a score for each seat", 99),
        ("exit", "2 times in a row", 2),
        ("sleep 1000", "did not end within the timeout", 1),
    ] {
        let folder = Folder::new();
        let mut referee = folder.referee(&format!("echo why >&2; {failure}"), 2);
        referee.timeout = Duration::from_secs(if games == 1 { 1 } else { 600 });
        let error = folder.play(&referee, &["echo 2", "echo 1"], |it| it.games = games).unwrap_err().to_string();
        assert!(error.contains(cause) && error.ends_with("ends:\nwhy") && folder.games().is_empty(), "{error}");
        // Nothing was kept, so the mended referee may use the file.
        assert_eq!(folder.play(&folder.referee("", 2), &["echo 2", "echo 1"], |_| ()).unwrap().tally(), [8, 0, 0]);
    }
    for (command, cause) in [("./missing -x", "no program ./missing"), ("sh 'x", "quote"), (" ", "empty")] {
        assert!(RefereeCommand::new(command, 2).unwrap_err().to_string().contains(cause));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn what_a_referee_leaves_running_ends_with_its_game() {
    // Each game's referee fails if it finds a process from the game before.
    let check = "for id in $(cat $D/ids); do grep -qs '^State:.[RS]' /proc/$id/status && exit 1; done";
    for leave in ["sleep 1000", "setsid sleep 1000", "env -i sleep 1000"] {
        let folder = Folder::new();
        let referee = folder.referee(&format!("{check}\n{leave} &\necho $! >>$D/ids"), 2);
        assert_eq!(folder.play(&referee, &["echo 2", "echo 1"], |it| it.games = 4).unwrap().tally(), [4, 0, 0]);
    }
}

#[test]
fn a_league_keeps_no_broken_bot_and_retires_a_changed_one() {
    let folder = Folder::new();
    let referee = folder.referee("", 2);
    let host = Host::referee(&referee).unwrap();
    let play = |bots: &[&str]| {
        let mut league = League::new(bots.iter().map(|bot| host.player(&folder.expand(bot)).unwrap()).collect(), 12);
        league.out = Some(folder.path("out"));
        league.play(&host, &()).map_err(|error| error.to_string())
    };
    folder.write("new.sh", "exit");
    play(&["echo 40", "echo 60", "sh $D/bot.sh 0"]).unwrap();
    assert!(play(&["sh $D/new.sh"]).unwrap_err().contains("new.sh failed in each of its first 4 games"));
    folder.write("new.sh", "echo 500");
    folder.write("bot.sh", "echo 1");
    assert!(play(&["sh $D/bot.sh 0"]).unwrap_err().contains("has changed"));
    let standings = play(&["sh $D/new.sh"]).unwrap();
    assert!(standings.ratings.len() == 4 && standings.ratings[0].player.ends_with("new.sh"));
    assert!(standings.warnings.len() == 1 && standings.warnings[0].contains("plays no more"));
}

#[test]
fn a_league_names_the_bots_on_which_its_referee_fails() {
    let folder = Folder::new();
    let referee = folder.referee("exit 1", 2);
    let host = Host::referee(&referee).unwrap();
    let bots = ["echo 1", "echo 2"].map(|bot| host.player(bot).unwrap());
    let error = League::new(bots.to_vec(), 12).play(&host, &()).unwrap_err().to_string();
    assert!(error.contains("5 times in a row: with echo 1 against echo 2, on seed"), "{error}");
}
