//! What every lab works with: its controls, its random draws, and its samples so far.

use crate::document::{Change, Document, Edit, Settings, Source, key};
use crate::numeric::display;
use crate::plot::Plot;
use crate::simulate::{Draws, Runs, Sample};
use crate::view::{Action, Block, Control, Input};

const USUAL_SAMPLES: usize = 1000;
const MOST_SAMPLES: usize = 1_000_000;
/// Samples × cells in each.
const MOST_WORK: f64 = 2e9;
/// A larger sample would make too long a link.
const MOST_CELLS: usize = 30_000;
const FRAMES: usize = 24;

const SAMPLES: &str = "samples";
const SAMPLE: &str = "sample";
/// While samples pile up: how many there were, and the frame that is reached.
const FROM: &str = "pile.from";
const FRAME: &str = "pile.frame";

/// The last lab's samples, and all that decided them.
#[derive(Default)]
pub struct Memory(Document, Runs);

pub struct Outcome {
    /// One sample, and the picture over many, each with its title.
    pub plots: [(String, Plot); 2],
    pub figures: Vec<Block>,
    /// What to see in it.
    pub point: String,
    pub sample: Sample,
    /// What Analyze opens the sample with, if not the first column on the others.
    pub changes: Vec<Change>,
}

pub struct Bench<'a> {
    pub settings: &'a Settings,
    runs: &'a mut Runs,
    controls: Vec<Control>,
    /// The first setting that could not be read. Its default stands in, so that every control is still shown.
    pub fault: Option<String>,
    pub seed: u64,
    /// How many samples are shown now, how many there will be, and which one is in view.
    pub samples: usize,
    pub goal: usize,
    pub shown: usize,
    is_repeated: bool,
}

impl<'a> Bench<'a> {
    pub fn new(document: &'a Document, memory: &'a mut Memory) -> Self {
        let (settings, mut essentials) = (&document.settings, document.clone());
        [SAMPLE, key::PILE, key::KEPT, "view"].into_iter().for_each(|prefix| essentials.settings.clear(prefix));
        if memory.0 != essentials {
            *memory = Memory(essentials, Runs::default());
        }
        let mut bench = Self {
            settings,
            runs: &mut memory.1,
            controls: Vec::new(),
            fault: None,
            seed: 1,
            samples: 1,
            goal: 1,
            shown: 1,
            is_repeated: false,
        };
        bench.seed = bench.or(settings.seed(), 1);
        bench.goal = bench.or(settings.whole(SAMPLES, "The number of samples", USUAL_SAMPLES, 1..=MOST_SAMPLES), 1);
        let [from, frame] = [FROM, FRAME].map(|key| settings.get(key).parse::<usize>().ok());
        let from = from.unwrap_or(0).min(bench.goal);
        bench.samples = frame.map_or(bench.goal, |frame| {
            from + ((bench.goal - from) as f64 * (frame.clamp(1, FRAMES) as f64 / FRAMES as f64).powi(2)).ceil()
                as usize
        });
        bench.shown = bench.or(settings.whole(SAMPLE, "The sample to show", bench.samples, 1..=MOST_SAMPLES), 1);
        bench
    }

    fn or<T>(&mut self, value: Result<T, String>, default: T) -> T {
        value.unwrap_or_else(|message| {
            self.fault.get_or_insert(message);
            default
        })
    }

    /// A slider's value. A step of 1 or more makes it a whole number.
    pub fn slider(&mut self, label: &str, key: &str, default: f64, [least, most, step]: [f64; 3]) -> f64 {
        debug_assert!(super::KEYS.contains(&key), "{key}");
        let value = self.settings.number(key, label, default).and_then(|value| {
            let kind = if step < 1.0 { "a number" } else { "a whole number" };
            let is_sound = (least..=most).contains(&value) && (step < 1.0 || value.fract() == 0.0);
            if is_sound {
                Ok(value)
            } else {
                Err(format!(
                    "{label} must be {kind} from {} to {}.",
                    display::trimmed(least, 6),
                    display::trimmed(most, 6)
                ))
            }
        });
        let value = self.or(value, default);
        self.controls.push(Control::setting(
            self.settings,
            label,
            key,
            display::plain(default),
            Input::Slider([least, most, value, step]),
        ));
        value
    }

    pub fn rows(&mut self, default: usize, least: usize, most: usize) -> usize {
        self.slider("Rows", "n", default as f64, [least as f64, most as f64, 1.0]) as usize
    }

    pub fn pick(&mut self, label: &str, key: &str, options: &[(&'static str, &str)]) -> &'static str {
        debug_assert!(super::KEYS.contains(&key), "{key}");
        let (chosen, control) = Control::pick(self.settings, label, key, options);
        self.add(control);
        chosen
    }

    pub fn add(&mut self, control: Control) {
        self.controls.push(control);
    }

    /// What `trial` finds in each sample, given the seed and the sample's number. A lab calls this once.
    pub async fn repeat<const N: usize>(
        &mut self,
        cells: usize,
        mut trial: impl FnMut(u64, usize) -> [f64; N],
    ) -> Result<[Vec<f64>; N], String> {
        self.is_repeated = true;
        if self.goal as f64 * cells as f64 > MOST_WORK {
            return Err(format!(
                "With samples of this size, at most {} can be drawn.",
                display::count((MOST_WORK / cells as f64) as usize)
            ));
        }
        let seed = self.seed;
        self.fault.clone().map_or(Ok(()), Err)?;
        Ok(self.runs.of(self.samples, cells, |sample| trial(seed, sample)).await)
    }

    /// The draws of the sample in view.
    pub fn draws(&self) -> Draws {
        Draws::new(self.seed, self.shown, 0)
    }

    pub fn one(&self) -> String {
        format!("Sample {}", display::count(self.shown))
    }

    pub fn many(&self, what: &str) -> String {
        format!("{what} in {}", display::counted(self.samples, "sample"))
    }

    pub fn next_frame(&self) -> Vec<Change> {
        let frame = self.settings.get(FRAME).parse::<usize>().ok();
        Vec::from_iter(frame.map(|frame| {
            if frame < FRAMES && self.is_repeated {
                Change::set(FRAME, frame + 1)
            } else {
                Change::Clear(key::PILE.into())
            }
        }))
    }

    /// The samples that a lab opens with are cleared by the first draw, so that the pile can be seen to grow.
    fn draw(&self, more: usize) -> Control {
        let from = if self.settings.get(SAMPLES).is_empty() { 0 } else { self.goal };
        let mut changes = vec![
            Change::set(SAMPLES, (from + more).min(MOST_SAMPLES)),
            Change::set(SAMPLE, ""),
            Change::Clear(key::PILE.into()),
        ];
        changes.extend([Change::set(FROM, from), Change::set(FRAME, 1)].into_iter().filter(|_| more > 1));
        Control::Button(Action::new(format!("Draw {}", display::count(more)), changes))
    }

    pub fn controls(&self, outcome: Option<&Outcome>) -> Vec<Block> {
        let fresh = [
            Change::set(key::SEED, self.seed % 999_999_999 + 1),
            Change::set(SAMPLE, ""),
            Change::Clear(key::PILE.into()),
        ];
        let mut buttons = match self.is_repeated {
            true => vec![
                self.draw(1),
                self.draw(100),
                self.draw(10_000),
                Control::Button(Action::new("Start again", fresh.into_iter().chain([Change::set(SAMPLES, 1)]))),
            ],
            false => vec![Control::Button(Action::new("New points", fresh))],
        };
        buttons.extend(
            self.is_repeated
                .then(|| Control::setting(self.settings, "Show sample", SAMPLE, self.samples, Input::Short)),
        );
        buttons.extend(outcome.map(opener));
        vec![Block::Controls(self.controls.clone()), Block::Controls(buttons)]
    }
}

/// A link to a sheet with the sample typed in.
fn opener(outcome: &Outcome) -> Control {
    let sample = &outcome.sample;
    if sample.len() * sample[0].1.len() > MOST_CELLS {
        return Control::Note(format!(
            "A sample of over {} cells cannot be opened in Analyze.",
            display::count(MOST_CELLS)
        ));
    }
    let is_blank = |name: &str| ["x", "y"].contains(&name);
    let mut edits: Vec<Edit> =
        sample.iter().filter(|(name, _)| !is_blank(name)).map(|(name, _)| Edit::AddColumn(name.clone())).collect();
    edits.extend(
        ["x", "y"]
            .into_iter()
            .filter(|blank| sample.iter().all(|(name, _)| name != blank))
            .map(|name| Edit::DeleteColumn(name.into())),
    );
    edits.extend(sample.iter().map(|(name, values)| {
        let cell = |value: &f64| vec![display::plain(display::rounded(*value, 10))];
        Edit::Type { row: 1, column: name.clone(), block: values.iter().map(cell).collect() }
    }));
    let document =
        Document { edits, model: Some(crate::simulate::formula(sample).to_string()), ..Document::of(Source::Blank) };
    Control::Link("Open in Analyze".into(), document.with(outcome.changes.clone()).link())
}
