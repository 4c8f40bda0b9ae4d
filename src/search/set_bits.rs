//! Visits the members of a set that is held as the bits of a word.

/// The positions of the ones in `word`, from the lowest up.
#[inline(always)]
pub(crate) fn set_bits<W: BitWord>(word: W) -> SetBits<W> {
    SetBits { rest: word }
}

/// The iterator that [`set_bits`] returns.
#[derive(Clone, Copy)]
pub(crate) struct SetBits<W> {
    rest: W,
}

impl<W: BitWord> Iterator for SetBits<W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        self.rest.take_lowest_bit()
    }
}

/// An unsigned integer, seen as a set of bit positions.
pub(crate) trait BitWord: Copy {
    /// Clears the lowest one and returns its position, unless the word is 0.
    fn take_lowest_bit(&mut self) -> Option<usize>;
}

macro_rules! impl_bit_word {
    ($($word:ty),*) => {$(
        impl BitWord for $word {
            #[inline(always)]
            fn take_lowest_bit(&mut self) -> Option<usize> {
                if *self == 0 {
                    return None;
                }
                let position = self.trailing_zeros() as usize;
                *self &= *self - 1;
                Some(position)
            }
        }
    )*};
}

impl_bit_word!(u16, u32, u64);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ones_come_from_the_lowest_up() {
        assert_eq!(set_bits(0_u32).count(), 0);
        assert_eq!(set_bits(0b1010_0001_u16).collect::<Vec<_>>(), [0, 5, 7]);
        assert!(set_bits(u64::MAX).eq(0..64));
    }
}
