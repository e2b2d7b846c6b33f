//! VSIDS: a max-heap of variables, by how often they took part in recent conflicts.

const ABSENT: u32 = u32::MAX;
const DECAY: f32 = 0.95;
const RESCALE_AT: f32 = 1e20;

pub(super) struct Vsids {
    heap: Vec<u32>,
    places: Vec<u32>,
    activities: Vec<f32>,
    increment: f32,
}

impl Vsids {
    pub(super) fn new() -> Self {
        Self { heap: Vec::new(), places: Vec::new(), activities: Vec::new(), increment: 1.0 }
    }

    pub(super) fn add_variable(&mut self) {
        self.places.push(ABSENT);
        self.activities.push(0.0);
    }

    #[inline]
    pub(super) fn insert(&mut self, variable: u32) {
        if self.places[variable as usize] == ABSENT {
            self.heap.push(variable);
            self.sift_up(variable, self.heap.len() - 1);
        }
    }

    #[inline]
    pub(super) fn bump(&mut self, variable: u32) {
        self.activities[variable as usize] += self.increment;
        if self.places[variable as usize] != ABSENT {
            self.sift_up(variable, self.places[variable as usize] as usize);
        }
    }

    pub(super) fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > RESCALE_AT {
            self.activities.iter_mut().for_each(|activity| *activity /= RESCALE_AT);
            self.increment /= RESCALE_AT;
        }
    }

    pub(super) fn pop(&mut self) -> Option<u32> {
        let last = self.heap.pop()?;
        let top = self.heap.first().copied().unwrap_or(last);
        if top != last {
            let mut place = 0;
            while 2 * place + 1 < self.heap.len() {
                let left = 2 * place + 1;
                let right = (left + 1).min(self.heap.len() - 1);
                let child = if self.is_before(self.heap[right], self.heap[left]) { right } else { left };
                if !self.is_before(self.heap[child], last) {
                    break;
                }
                self.put(self.heap[child], place);
                place = child;
            }
            self.put(last, place);
        }
        self.places[top as usize] = ABSENT;
        Some(top)
    }

    #[inline]
    fn sift_up(&mut self, variable: u32, mut place: usize) {
        while place > 0 && self.is_before(variable, self.heap[(place - 1) / 2]) {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    #[inline]
    fn is_before(&self, a: u32, b: u32) -> bool {
        self.activities[a as usize] > self.activities[b as usize]
    }

    #[inline]
    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }
}
