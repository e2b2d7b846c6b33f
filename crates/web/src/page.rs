//! What a page is made of, and the files that the server therefore has.

use crate::call::{Answer, Route};
use crate::home;
use crate::host::Host;
use axum::body::Bytes;
use bitply_arena::{PlayerError, PlayerSpec, Saved};
use std::collections::HashMap;

/// Names and texts of files that lie in a folder beside the source file.
#[macro_export]
macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => { &[$(($name, include_str!(concat!($folder, "/", $name)))),*] };
}

/// Names and texts of files, as [`embedded!`] gives them.
pub type Files = &'static [(&'static str, &'static str)];

const SHELL: &str = include_str!("../shared/shell.html");
const SHARED: Files = embedded!("../shared": "api.js", "charts.js", "dom.js", "ending.js", "files.js", "focus.js",
    "grid.js", "history.js", "icon.svg", "marks.js", "players.js", "shelf.js", "steps.js", "storage.js", "style.css",
    "task.js", "theme.js", "zoom.js");

/// A game's page.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    /// It is served at `/NAME`, its files at `/NAME/FILE`, and its routes at `/api/NAME/ROUTE`.
    pub name: &'static str,
    /// Its name in the menu.
    pub title: &'static str,
    /// A line for its card on the first page.
    pub summary: &'static str,
    /// At least `page.html`, `page.css`, `page.js` and, for a game, `icon.svg`.
    pub files: Files,
    /// What its scripts may ask.
    pub routes: &'static [Route],
    /// Its players that can be given a file.
    pub weighted: &'static [Weighted],
    /// Each player's figures and charts, for the result file of a run.
    pub standings: Option<fn(&Saved) -> Answer>,
}

impl Page {
    /// For the fields that a page leaves out.
    pub const BLANK: Self =
        Self { name: "", title: "", summary: "", files: &[], routes: &[], weighted: &[], standings: None };
}

/// A player that the server's flags can give a file.
#[derive(Debug)]
pub struct Weighted {
    /// Its name in player strings.
    pub name: &'static str,
    /// The key that names its file or folder.
    pub key: &'static str,
    /// Makes the player when the server starts, so that a bad file is refused at once.
    pub load: fn(&Host, &PlayerSpec) -> Result<(), PlayerError>,
}

pub struct File {
    pub kind: &'static str,
    pub bytes: Bytes,
}

impl File {
    fn new(name: &str, bytes: impl Into<Bytes>) -> Self {
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        Self { kind, bytes: bytes.into() }
    }
}

fn with_home(games: &[Page]) -> impl Iterator<Item = &Page> {
    games.iter().chain([&home::PAGE])
}

/// By path.
pub fn files(games: &[Page]) -> HashMap<String, File> {
    let mut files = HashMap::new();
    for (folder, texts) in with_home(games).map(|page| (page.name, page.files)).chain([("shared", SHARED)]) {
        for &(name, text) in texts {
            let entry = match name {
                "page.html" => (address(folder), File::new(name, in_shell(games, folder, text))),
                _ => (format!("/{folder}/{name}"), File::new(name, text)),
            };
            files.extend([entry]);
        }
    }
    files
}

fn address(name: &str) -> String {
    if name == home::PAGE.name { "/".to_owned() } else { format!("/{name}") }
}

fn in_shell(games: &[Page], name: &str, content: &str) -> String {
    let link = |game: &Page| {
        let current = if game.name == name { r#" aria-current="page""# } else { "" };
        format!(r#"<a href="/{}"{current}>{}</a>"#, game.name, game.title)
    };
    let card = |Page { name, title, summary, .. }: &Page| {
        format!(r#"<a href="/{name}"><img src="/{name}/icon.svg" alt=""><h2>{title}</h2><p>{summary}</p></a>"#)
    };
    let title = games.iter().find(|game| game.name == name).map_or(String::new(), |game| format!("{} · ", game.title));
    SHELL
        .replace("{content}", content)
        .replace("{links}", &String::from_iter(games.iter().map(link)))
        .replace("{cards}", &String::from_iter(games.iter().map(card)))
        .replace("{hidden_if_one}", if games.len() == 1 { "hidden" } else { "" })
        .replace("{title}", &title)
        .replace("{name}", name)
}

pub fn route(games: &[Page], path: &str) -> Option<Route> {
    let (page, route) = path.strip_prefix("/api/")?.split_once('/')?;
    with_home(games).find(|known| known.name == page)?.routes.iter().find(|known| known.name == route).copied()
}
