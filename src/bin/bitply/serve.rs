//! `bitply serve`.

use crate::Status;
use crate::options::Options;
use crate::output::print;
use anyhow::ensure;
use bitply_web::{Server, Settings};
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1, or 0 for any free one
    #[arg(long, value_name = "N", default_value_t = 2048)]
    port: u16,
    /// Give a player a file to play by: ntuple in 2048, and alphabeta or puct in Gomoku. It may be repeated
    #[arg(long, value_name = "PLAYER=FILE", value_parser = offer)]
    weights: Vec<(String, String)>,
}

fn offer(text: &str) -> Result<(String, String), &'static str> {
    let (player, file) = text.split_once('=').ok_or("write PLAYER=FILE, as in ntuple=weights.safetensors")?;
    Ok((player.trim().to_lowercase(), file.to_owned()))
}

impl Args {
    pub fn run(self, options: &Options) -> anyhow::Result<Status> {
        let mut settings = Settings::default();
        (settings.port, settings.isa, settings.threads) = (self.port, options.simd, options.threads());
        settings.program = Some(std::env::current_exe()?);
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
