//! The terminal programs, in tmux.

use crate::{bitply, has_tools};
use std::process::Command;
use std::time::{Duration, Instant};

/// A tmux server of its own, whose shell runs one command and then tells the terminal's state.
struct Terminal(tempfile::TempDir);

impl Terminal {
    fn start(arguments: &str) -> Option<Self> {
        let terminal = has_tools(&["tmux"]).then(|| Self(tempfile::tempdir().unwrap()))?;
        let script = format!(
            r#"was=$(stty -g); sh -c 'echo $$ >pid; exec "$0" {arguments}' "$0"; code=$?
            [ "$was" = "$(stty -g)" ] && echo "restored after exit $code"; read -r line"#
        );
        terminal.tmux(&[
            "new-session",
            "-d",
            "-x",
            "80",
            "-y",
            "24",
            "sh",
            "-c",
            &script,
            env!("CARGO_BIN_EXE_bitply"),
        ]);
        Some(terminal)
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.current_dir(self.0.path()).args(["-u", "-f", "/dev/null", "-S", "socket"]).args(arguments);
        String::from_utf8(tmux.output().unwrap().stdout).unwrap()
    }

    #[track_caller]
    fn expect(&self, words: &str) -> String {
        let started = Instant::now();
        loop {
            let screen = self.tmux(&["capture-pane", "-p"]);
            if screen.contains(words) {
                return screen;
            }
            assert!(started.elapsed() < Duration::from_secs(60), "no {words:?} in\n{screen}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    fn press(&self, keys: &str, words: &str) -> String {
        self.tmux(&[&["send-keys", "--"], &*Vec::from_iter(keys.split(' '))].concat());
        self.expect(words)
    }

    fn expect_restored(&self, code: u8) {
        self.expect(&format!("restored after exit {code}"));
        assert_eq!(self.tmux(&["display-message", "-p", "#{alternate_on} #{cursor_flag}"]), "0 1\n");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
fn a_person_plays_2048_through_a_resize() {
    let Some(terminal) = Terminal::start("2048 play 2,2,4,0/0,0,0,0/0,0,0,0/0,0,0,0 --out game.txt") else { return };
    terminal.expect("Your move.");
    terminal.press("Left", "score 4, moves 1");
    terminal.tmux(&["resize-window", "-x", "20", "-y", "9"]);
    terminal.expect("Enlarge");
    terminal.tmux(&["resize-window", "-x", "90", "-y", "30"]);
    terminal.press("u ?", "hint: ");
    terminal.press("Right", "score 4, moves 1");
    terminal.press("n", "score 0, moves 0");
    terminal.press("q", "restored");
    terminal.expect_restored(0);
    let record = std::fs::read_to_string(terminal.0.path().join("game.txt")).unwrap();
    assert!(record.contains("\n2,2,4,0/0,0,0,0/0,0,0,0/0,0,0,0;\nright ") && record.lines().count() == 3, "{record}");
}

#[test]
fn a_watched_player_plays_the_first_game_of_a_run() {
    let Some(terminal) = Terminal::start("2048 play --player greedy") else { return };
    let run = &crate::objects("2048 run --player greedy --games 1", 0)[0];
    terminal.expect("greedy plays");
    let screen = terminal.press("+ + + + +", "The game is over.").replace(',', "");
    assert!(screen.contains(&format!("score {} ", run["mean_score"].as_f64().unwrap())), "{screen}");
    terminal.press("C-c", "restored");
    terminal.expect_restored(130);
}

#[test]
fn gomoku_refuses_a_forbidden_point_and_keeps_the_game() {
    let Some(terminal) = Terminal::start("gomoku play f8a1g8a3h6a5h7a7 --rule renju --white random -o game.psq") else {
        return;
    };
    terminal.expect("[#]");
    terminal.press("Enter", "h8 is forbidden: double three");
    terminal.press("Up Enter", "move 11");
    terminal.press("u", "move 9");
    terminal.press("n q", "moves:");
    terminal.expect_restored(0);
    assert!(std::fs::read_to_string(terminal.0.path().join("game.psq")).unwrap().contains("1,7,0\r\nperson\r\nrandom"));
}

#[test]
fn a_signal_ends_a_long_search_and_restores_the_terminal() {
    for signal in ["TERM", "HUP", "INT", "QUIT"] {
        let Some(terminal) = Terminal::start("gomoku play h8i9 --black alphabeta:ms=3600000") else { return };
        terminal.expect("Lines of black");
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} $(cat pid)")])
            .current_dir(terminal.0.path())
            .status()
            .unwrap();
        terminal.expect_restored(130);
    }
}

#[test]
fn tetris_is_watched_steered_and_stopped_at_a_miss() {
    let Some(terminal) = Terminal::start("tetris watch starter") else { return };
    terminal.expect("(line ");
    terminal.press("Space n", "lines 0, pieces 0");
    terminal.press("Right Up", "you place it");
    terminal.press("Enter", "pieces 1");
    terminal.press("m + + + + + Space", ": no pattern matches");
    terminal.press("Escape", "restored");
    terminal.expect_restored(0);
}

#[test]
fn without_a_terminal_they_say_so() {
    for arguments in ["2048 play", "gomoku play", "tetris watch starter"] {
        let (code, stdout, stderr) = bitply(arguments);
        assert!(code == 2 && stdout.is_empty() && stderr.contains("needs a terminal"), "{stderr}");
    }
}
