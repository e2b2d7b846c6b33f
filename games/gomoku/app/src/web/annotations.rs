//! The JSON of SGF's annotations. Variations share nodes, so the properties stand once, in a table.

use super::records::SetupJson;
use bitply_gomoku::{Annotation, NodeKind, Properties, Record};
use bitply_web::{Answer, require};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Deserialize, Serialize)]
#[serde(remote = "NodeKind", rename_all = "lowercase")]
enum KindJson {
    Move,
    Pass,
    Plain,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AnnotationJson {
    after: usize,
    #[serde(with = "KindJson")]
    kind: NodeKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    setup: Option<SetupJson>,
    /// A place in the table.
    properties: usize,
}

/// The table of some records that are being opened.
#[derive(Default)]
pub struct Table<'a> {
    pub rows: Vec<&'a Properties>,
    places: BTreeMap<&'a Properties, usize>,
}

impl<'a> Table<'a> {
    pub fn add(&mut self, record: &'a Record) -> Vec<AnnotationJson> {
        let add = |Annotation { after, kind, setup, properties }: &'a Annotation| {
            let place = self.places.entry(properties).or_insert_with(|| {
                self.rows.push(properties);
                self.rows.len() - 1
            });
            AnnotationJson { after: *after, kind: *kind, setup: setup.as_ref().map(SetupJson::of), properties: *place }
        };
        record.annotations.iter().map(add).collect()
    }
}

pub fn read_table(rows: &[Properties]) -> Answer<Vec<Arc<Properties>>> {
    for name in rows.iter().flat_map(Properties::keys) {
        require!(Annotation::takes(name), "an annotation cannot have the property {name:?}");
    }
    Ok(rows.iter().cloned().map(Arc::new).collect())
}

/// The annotations of a line of so many moves.
pub fn read(annotations: &[AnnotationJson], table: &[Arc<Properties>], moves: usize) -> Answer<Vec<Annotation>> {
    require!(annotations.is_sorted_by_key(|annotation| annotation.after), "the annotations must be in order");
    let read = |&AnnotationJson { after, kind, ref setup, properties }: &AnnotationJson| {
        require!(after <= moves, "an annotation comes after move {after} of {moves}");
        let properties = table.get(properties).ok_or("an annotation's properties are not in the table")?.clone();
        Ok(Annotation { after, kind, setup: setup.as_ref().map(SetupJson::read).transpose()?, properties })
    };
    annotations.iter().map(read).collect()
}
