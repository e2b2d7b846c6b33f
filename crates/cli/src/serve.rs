//! The command `serve`.

use crate::Status;
use crate::options::Options;
use crate::output::print;
use anyhow::ensure;
use bitply_web::{Page, Server, Settings};
use serde_json::json;

/// The arguments of `serve`.
#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1, or 0 for any free one
    #[arg(long, value_name = "N", default_value_t = 2048)]
    port: u16,
    /// Give a player a file to play by. It may be repeated
    #[arg(long, value_name = "PLAYER=FILE", value_parser = offer)]
    weights: Vec<(String, String)>,
}

/// The command, with a help that names the players of these pages that take weights.
pub fn command(pages: &[Page]) -> clap::Command {
    let players = Vec::from_iter(pages.iter().filter(|page| !page.weighted.is_empty()).map(|page| {
        let names = Vec::from_iter(page.weighted.iter().map(|player| player.name));
        format!("{} in {}", names.join(" or "), page.title)
    }));
    let help = format!("Give a player a file to play by: {}. It may be repeated", players.join(", and "));
    <Args as clap::Args>::augment_args(clap::Command::new("serve"))
        .mut_arg("weights", |weights| weights.help(help).hide(players.is_empty()))
        .about("Serve a page for each game to a browser on this computer")
}

fn offer(text: &str) -> Result<(String, String), &'static str> {
    let (player, file) =
        text.split_once('=').ok_or("write PLAYER=FILE: a player's name, and the file of its weights")?;
    Ok((player.trim().to_lowercase(), file.to_owned()))
}

impl Args {
    /// Prints the address, and serves these pages until the process ends. `rules` are the keys of `--rules`.
    pub fn run(self, pages: Vec<Page>, rules: &str, options: &Options) -> anyhow::Result<Status> {
        let mut settings = Settings::new(pages);
        settings.rules = rules.to_owned();
        settings.port = self.port;
        settings.isa = options.simd;
        settings.threads = options.threads();
        settings.program = Some(crate::launch::program()?);
        for (player, file) in self.weights {
            ensure!(settings.weights.insert(player.clone(), file).is_none(), "{player} is given weights twice");
        }
        let server = Server::bind(settings)?;
        let address = format!("http://{}/", server.address());
        if options.json {
            print(json!({ "address": address }))
        } else {
            print(format!("bitply is at {address} until Ctrl-C"))
        }?;
        server.run()?;
        Ok(Status::Done)
    }
}
