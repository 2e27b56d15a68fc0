//! The stochastic balancer's cost functions, kept so that pricing a step takes constant time.

use super::{BalancerConfig, Pool, RegionLoad, ServerLoads};

/// Reads, writes, memstore growth and store file size.
pub type Load = [f64; 4];

/// HBase's `DoubleArrayCost`: how unevenly a quantity lies on the servers, from 0 to 1.
pub struct Skew {
    weight: f64,
    values: Vec<f64>,
    /// The sum of the squared values, which is exact for counts however many steps change it.
    squares: f64,
    /// What `squares` would be with every server at the mean.
    even_squares: f64,
    least_deviation: f64,
    scale: f64,
    pub cost: f64,
}

impl Skew {
    pub fn new(weight: f64, values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.collect();
        let servers = values.len() as f64;
        let total: f64 = values.iter().sum();
        let mean = total / servers;
        // HBase takes every quantity to come in whole units, rates included.
        let least_squares = if servers > total {
            servers * mean * (1.0 - mean)
        } else {
            let high = (total - mean.floor() * servers).trunc();
            let (above, below) = (mean.ceil() - mean, mean - mean.floor());
            high * above * above + (servers - high) * below * below
        };
        let least_deviation = least_squares.sqrt();
        let most_deviation = total * ((servers - 1.0) / servers).sqrt();
        let counted = weight > 0.0 && total > 1.0 && most_deviation > least_deviation;
        let mut skew = Self {
            weight,
            squares: values.iter().map(|value| value * value).sum(),
            values,
            even_squares: total * mean,
            least_deviation,
            scale: if counted { 1.0 / (most_deviation - least_deviation) } else { 0.0 },
            cost: 0.0,
        };
        skew.cost = skew.cost_at(skew.squares);
        skew
    }

    fn cost_at(&self, squares: f64) -> f64 {
        let deviation = (squares - self.even_squares).max(0.0).sqrt();
        ((deviation - self.least_deviation) * self.scale).clamp(0.0, 1.0)
    }

    fn squares_after(&self, step: &Step, amount: f64) -> f64 {
        self.squares + 2.0 * amount * (self.values[step.to] - self.values[step.from] + amount)
    }

    /// The change in weighted cost if `amount` went along `step`.
    fn price(&self, step: &Step, amount: f64) -> f64 {
        self.weight * (self.cost_at(self.squares_after(step, amount)) - self.cost)
    }

    fn shift(&mut self, step: &Step, amount: f64) {
        self.squares = self.squares_after(step, amount);
        self.cost = self.cost_at(self.squares);
        self.values[step.from] -= amount;
        self.values[step.to] += amount;
    }
}

/// A region sent from one server to another, and in a swap the one that comes back.
pub struct Step<'a> {
    pub from: usize,
    pub to: usize,
    pub sent: &'a RegionLoad,
    pub returned: Option<&'a RegionLoad>,
}

impl Step<'_> {
    fn net_load(&self) -> Load {
        let (sent, returned) = (self.sent.load(), self.returned.map_or([0.0; 4], RegionLoad::load));
        std::array::from_fn(|kind| sent[kind] - returned[kind])
    }

    /// The tables whose counts change, each with the number of its regions that go along the step.
    fn net_regions(&self) -> [Option<(usize, f64)>; 2] {
        match self.returned {
            Some(returned) if returned.table == self.sent.table => [None, None],
            returned => [Some((self.sent.table, 1.0)), returned.map(|back| (back.table, -1.0))],
        }
    }

    /// The regions that are away from where they began, once `moved` have been and this is done.
    fn moved_after(&self, moved: usize) -> usize {
        let after = |moved: usize, region: &RegionLoad, from: usize, to: usize| {
            moved + usize::from(region.server == from) - usize::from(region.server == to)
        };
        let moved = after(moved, self.sent, self.from, self.to);
        self.returned.map_or(moved, |region| after(moved, region, self.to, self.from))
    }
}

/// Every cost function over one pool of tables.
pub struct Costs {
    counts: Skew,
    tables: Vec<Skew>,
    first_table: usize,
    loads: [Skew; 4],
    pub moved: usize,
    move_weight: f64,
    /// The most regions that one run may move.
    move_limit: usize,
}

impl Costs {
    pub fn new(config: &BalancerConfig, sums: &ServerLoads, pool: &Pool) -> Self {
        const ALWAYS_ALLOWED_MOVES: usize = 600;
        let weights = &config.weights;
        let of_counts =
            |weight, counts: &[u32]| Skew::new(weight, counts.iter().map(|&n| n.into()));
        let counts = sums.regions(pool);
        let regions = counts.iter().sum::<u32>() as usize;
        let allowed = (regions as f32 * config.max_move_percent) as usize;
        let (tables, loads) = (&sums.counts[pool.clone()], &sums.loads[pool.clone()]);
        Self {
            counts: of_counts(weights.region_count, &counts),
            tables: tables.iter().map(|table| of_counts(weights.table_skew, table)).collect(),
            first_table: pool.start,
            loads: std::array::from_fn(|kind| {
                let sum = |server: usize| loads.iter().map(|table| table[server][kind]).sum();
                Skew::new(weights.loads()[kind], (0..sums.servers).map(sum))
            }),
            moved: 0,
            move_weight: weights.moves,
            move_limit: allowed.max(ALWAYS_ALLOWED_MOVES).min(regions).max(1),
        }
    }

    fn move_cost(&self, moved: usize) -> f64 {
        const PROHIBITIVE: f64 = 1e6;
        if moved > self.move_limit { PROHIBITIVE } else { moved as f64 / self.move_limit as f64 }
    }

    pub fn total(&self) -> f64 {
        let skews = self.tables.iter().chain(&self.loads).chain([&self.counts]);
        let skew: f64 = skews.map(|skew| skew.weight * skew.cost).sum();
        skew + self.move_weight * self.move_cost(self.moved)
    }

    /// The region count's part of the unweighted costs: how often HBase tries a step from the
    /// fullest server to the emptiest, in place of one between any two.
    pub fn count_share(&self) -> f64 {
        let skews: f64 = self.tables.iter().chain(&self.loads).map(|skew| skew.cost).sum();
        let moves = if self.move_weight > 0.0 { self.move_cost(self.moved) } else { 0.0 };
        self.counts.cost / (self.counts.cost + skews + moves).max(f64::MIN_POSITIVE)
    }

    /// What `step` would add to the total.
    pub fn price(&self, step: &Step) -> f64 {
        let moves = self.move_cost(step.moved_after(self.moved)) - self.move_cost(self.moved);
        let mut price = self.move_weight * moves;
        for (skew, amount) in self.loads.iter().zip(step.net_load()) {
            if amount != 0.0 {
                price += skew.price(step, amount);
            }
        }
        for (table, amount) in step.net_regions().into_iter().flatten() {
            price += self.tables[table - self.first_table].price(step, amount);
        }
        if step.returned.is_none() {
            price += self.counts.price(step, 1.0);
        }
        price
    }

    pub fn take(&mut self, step: &Step) {
        self.moved = step.moved_after(self.moved);
        for (skew, amount) in self.loads.iter_mut().zip(step.net_load()) {
            skew.shift(step, amount);
        }
        for (table, amount) in step.net_regions().into_iter().flatten() {
            self.tables[table - self.first_table].shift(step, amount);
        }
        if step.returned.is_none() {
            self.counts.shift(step, 1.0);
        }
    }
}
