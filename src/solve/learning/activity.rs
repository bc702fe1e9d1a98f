//! Ranks choices by their part in recent contradictions.

const ABSENT: u32 = u32::MAX;

const REWARD_GROWTH: f64 = 1.05;

/// Scores are scaled down before they pass this.
const CEILING: f64 = 1e100;

/// A heap of choices, the most active on top.
pub(super) struct Activity {
    scores: Vec<f64>,
    reward: f64,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Activity {
    pub fn new(choice_count: usize) -> Self {
        let choices = 0..choice_count as u32;
        Self {
            // Until there are contradictions to go by, the grid is filled in row order.
            scores: choices.clone().map(|at| 1.0 / f64::from(at + 2)).collect(),
            reward: 1.0,
            heap: choices.clone().collect(),
            places: choices.collect(),
        }
    }

    pub fn bump(&mut self, choice: usize) {
        self.scores[choice] += self.reward;
        if self.places[choice] != ABSENT {
            self.raise(choice as u32, self.places[choice] as usize);
        }
    }

    /// Makes all bumps so far count for less than those to come.
    pub fn decay(&mut self) {
        self.reward *= REWARD_GROWTH;
        if self.reward > CEILING {
            self.scores.iter_mut().for_each(|score| *score /= CEILING);
            self.reward /= CEILING;
        }
    }

    pub fn insert(&mut self, choice: usize) {
        if self.places[choice] == ABSENT {
            self.heap.push(choice as u32);
            self.raise(choice as u32, self.heap.len() - 1);
        }
    }

    pub fn top(&self) -> Option<usize> {
        self.heap.first().map(|&choice| choice as usize)
    }

    pub fn pop(&mut self) {
        self.places[self.heap.swap_remove(0) as usize] = ABSENT;
        let Some(&choice) = self.heap.first() else {
            return;
        };
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2);
            let right_leads = right.is_some_and(|&right| self.outranks(right, left));
            let child = 2 * place + 1 + usize::from(right_leads);
            if !self.outranks(self.heap[child], choice) {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(choice, place);
    }

    fn raise(&mut self, choice: u32, mut place: usize) {
        while place > 0 && self.outranks(choice, self.heap[(place - 1) / 2]) {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(choice, place);
    }

    fn outranks(&self, a: u32, b: u32) -> bool {
        self.scores[a as usize] > self.scores[b as usize]
    }

    fn put(&mut self, choice: u32, place: usize) {
        self.heap[place] = choice;
        self.places[choice as usize] = place as u32;
    }
}
