//! A learning curve as SVG, with a panel for each drawn column.

use crate::Curve;
use bitply_arena::Replace;
use std::io::{self, Write};

const OPENING: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" class="bitply-curve""#;
/// The only file that a chart replaces unasked.
pub const CHART: Replace = Replace::Earlier("chart of a learning curve", |start| start.starts_with(OPENING.as_bytes()));

const WIDTH: f64 = 720.0;
const PANEL_HEIGHT: f64 = 220.0;
/// The plot's edges within a panel.
const LEFT: f64 = 80.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 35.0;
const BOTTOM: f64 = PANEL_HEIGHT - 25.0;
/// A longer curve is thinned out.
const MOST_POINTS: usize = 1_000;

/// A range between round numbers, with a tick at every step.
struct Axis {
    first: f64,
    step: f64,
    steps: u32,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64>) -> Self {
        let widen = |[least, most]: [f64; 2], value: f64| [least.min(value), most.max(value)];
        let [least, most] = values.fold([f64::MAX, f64::MIN], widen);
        let [least, most] = if least <= most { [least, most] } else { [0.0; 2] };
        let rough = if least < most { (most - least) / 5.0 } else { 1.0 };
        let power = 10_f64.powf(rough.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough).unwrap_or(10.0);
        let first = (least / step).floor() * step;
        Self { first, step, steps: (((most - first) / step).ceil() as u32).clamp(1, 10) }
    }

    /// Where a value lies between two ends on the page.
    fn place(&self, value: f64, [from, to]: [f64; 2]) -> f64 {
        from + (to - from) * (value - self.first) / (self.step * f64::from(self.steps))
    }

    fn ticks(&self, ends: [f64; 2]) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).clamp(0.0, 9.0) as usize;
        let values = (0..=self.steps).map(|tick| self.first + self.step * f64::from(tick));
        values.map(move |value| (self.place(value, ends), format!("{value:.decimals$}")))
    }
}

pub fn draw(curve: &Curve, out: &mut dyn Write) -> io::Result<()> {
    let drawn = Vec::from_iter(curve.columns.iter().enumerate().filter(|(_, column)| column.is_drawn));
    let (height, across) = (PANEL_HEIGHT * drawn.len() as f64, [LEFT, RIGHT]);
    writeln!(out, r#"{OPENING} viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">"#)?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    let time = Axis::over(curve.rows.iter().map(|row| row.0).chain([0.0]));
    for (panel, (index, column)) in drawn.into_iter().enumerate() {
        let rows = curve.rows.iter().rev().step_by(curve.rows.len().div_ceil(MOST_POINTS).max(1));
        let points = Vec::from_iter(rows.filter_map(|(seconds, row)| Some((*seconds, row[index]?))));
        let (values, upward) = (Axis::over(points.iter().map(|point| point.1)), [BOTTOM, TOP]);
        let title = column.name.replace('_', " ").replace('&', "&amp;").replace('<', "&lt;");
        writeln!(out, r#"<g transform="translate(0 {})">"#, PANEL_HEIGHT * panel as f64)?;
        writeln!(out, r#"<text x="{LEFT}" y="{}" font-weight="bold">{title}</text>"#, TOP - 12.0)?;
        for (y, label) in values.ticks(upward) {
            writeln!(out, r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="gainsboro"/>"#)?;
            writeln!(out, r#"<text x="{}" y="{:.1}" text-anchor="end">{label}</text>"#, LEFT - 8.0, y + 4.0)?;
        }
        for (x, label) in time.ticks(across) {
            writeln!(out, r#"<text x="{x:.1}" y="{}" text-anchor="middle">{label} s</text>"#, BOTTOM + 18.0)?;
        }
        let place = |&(x, y): &(f64, f64)| format!("{:.1},{:.1} ", time.place(x, across), values.place(y, upward));
        // The last point is given twice, so that a curve of one still shows as a dot.
        let line = String::from_iter(points.first().into_iter().chain(&points).map(place));
        let style =
            r#"fill="none" stroke="steelblue" stroke-width="2.5" stroke-linecap="round" stroke-linejoin="round""#;
        writeln!(out, r#"<polyline points="{line}" {style}/></g>"#)?;
    }
    writeln!(out, "</svg>")
}
