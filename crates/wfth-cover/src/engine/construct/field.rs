//! Finite fields, as tables.

/// The field whose elements are `0..size`: polynomials, with digits in base p for coefficients.
pub(super) struct Field {
    pub size: usize,
    sums: Vec<u16>,
    products: Vec<u16>,
    negatives: Vec<u16>,
}

fn least_prime_factor(number: usize) -> usize {
    (2..number)
        .find(|&factor| number.is_multiple_of(factor))
        .unwrap_or(number)
}

impl Field {
    /// Whether `size` is a power of a prime.
    pub fn exists(size: usize) -> bool {
        let prime = least_prime_factor(size);
        size > 1 && prime.pow(size.ilog(prime)) == size
    }

    pub fn new(size: usize) -> Self {
        let prime = least_prime_factor(size);
        let places = || (0..size.ilog(prime)).map(|power| prime.pow(power));
        let add = |a: usize, b: usize| -> usize {
            let digit = |place| (a / place + b / place) % prime * place;
            places().map(digit).sum()
        };
        let scale = |a: usize, by: usize| -> usize {
            places().map(|place| a / place * by % prime * place).sum()
        };
        // The powers of x, where x^degree is defined as `rest`. For some `rest` they are all the
        // elements but zero, and that makes a field.
        let powers_with = |rest: usize| {
            let mut powers = vec![1];
            loop {
                let shifted = powers[powers.len() - 1] * prime;
                let next = add(shifted % size, scale(rest, shifted / size));
                if next == 1 || powers.len() == size {
                    return (powers.len() == size - 1).then_some(powers);
                }
                powers.push(next);
            }
        };
        let powers = (1..size).find_map(powers_with).unwrap_or_default();
        let mut products = vec![0; size * size];
        for (i, &a) in powers.iter().enumerate() {
            for (j, &b) in powers.iter().enumerate() {
                products[a * size + b] = powers[(i + j) % (size - 1)] as u16;
            }
        }
        let sum = |index: usize| add(index / size, index % size) as u16;
        Self {
            size,
            sums: (0..size * size).map(sum).collect(),
            products,
            negatives: (0..size).map(|a| scale(a, prime - 1) as u16).collect(),
        }
    }

    pub fn add(&self, a: u16, b: u16) -> u16 {
        self.sums[usize::from(a) * self.size + usize::from(b)]
    }

    pub fn subtract(&self, a: u16, b: u16) -> u16 {
        self.add(a, self.negatives[usize::from(b)])
    }

    pub fn multiply(&self, a: u16, b: u16) -> u16 {
        self.products[usize::from(a) * self.size + usize::from(b)]
    }

    /// The vector of `length` elements that has this number.
    pub fn vector(&self, number: usize, length: usize) -> Vec<u16> {
        let digit = |place| (number / self.size.pow(place) % self.size) as u16;
        (0..length as u32).map(digit).collect()
    }

    pub fn dot(&self, a: &[u16], b: &[u16]) -> u16 {
        let products = a.iter().zip(b).map(|(&a, &b)| self.multiply(a, b));
        products.fold(0, |sum, product| self.add(sum, product))
    }
}
