//! The functions that make up names from a hash.

use sha1::{Digest, Sha1};
use uuid::{Builder, Uuid};

const ALPHABET: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";
const FIRST: u32 = 0x239b_961b;
const SECOND: u32 = 0xab0e_9789;

/// A UUID of version 5.
pub fn guid(parts: &[&str]) -> String {
    const NAMESPACE: Uuid = Uuid::from_u128(0x11fb_06fb_712d_4ddd_98c7_e71b_bd58_8830);
    let hash = Sha1::new_with_prefix(NAMESPACE).chain_update(parts.join("-"));
    let start = hash.finalize().first_chunk().copied().unwrap_or_default();
    Builder::from_sha1_bytes(start).into_uuid().to_string()
}

/// A 64-bit variant of MurmurHash3, in base 32.
pub fn unique_string(parts: &[&str]) -> String {
    let hash = hash(parts.join("-").as_bytes());
    let letter = |place: u32| ALPHABET.get(((hash << (5 * place)) >> 59) as usize);
    (0..13).filter_map(letter).map(|it| *it as char).collect()
}

fn hash(bytes: &[u8]) -> u64 {
    let word = |part: &[u8]| (part.iter().rev()).fold(0, |all, it| (all << 8) | u32::from(*it));
    let mixed = |part: &[u8], by: u32, turn: u32, then: u32| {
        let word: u32 = word(part);
        word.wrapping_mul(by).rotate_left(turn).wrapping_mul(then)
    };
    let stirred = |own: u32, turn: u32, other: u32, plus: u32| {
        let sum = own.rotate_left(turn).wrapping_add(other);
        sum.wrapping_mul(5).wrapping_add(plus)
    };
    let (mut low, mut high) = (0_u32, 0_u32);
    for block in bytes.chunks(8) {
        let (first, second) = block.split_at(block.len().min(4));
        low ^= mixed(first, FIRST, 15, SECOND);
        if block.len() == 8 {
            low = stirred(low, 19, high, 0x561c_cd1b);
        }
        high ^= mixed(second, SECOND, 17, FIRST);
        if block.len() == 8 {
            high = stirred(high, 13, low, 0x0bca_a747);
        }
    }
    let crossed = |low: u32, high: u32| {
        let low = low.wrapping_add(high);
        (low, high.wrapping_add(low))
    };
    let spread = |half: u32| {
        let half = (half ^ (half >> 16)).wrapping_mul(0x85eb_ca6b);
        let half = (half ^ (half >> 13)).wrapping_mul(0xc2b2_ae35);
        half ^ (half >> 16)
    };
    let length = bytes.len() as u32;
    let (low, high) = crossed(low ^ length, high ^ length);
    let (low, high) = crossed(spread(low), spread(high));
    (u64::from(high) << 32) | u64::from(low)
}

#[cfg(test)]
mod tests {
    use super::{guid, unique_string};

    #[test]
    fn gives_what_bicep_does() {
        assert_eq!(guid(&["a", "b"]), "2d796349-8c7e-55ec-9624-54ece82ed031");
        assert_eq!(unique_string(&["a"]), "eveiun73364hy");
        assert_eq!(unique_string(&["abcdefgh"]), "q7ncvd5x2rx4e");
        assert_eq!(
            unique_string(&["hello", "world", "again!"]),
            "p4wos7mfdlcaq"
        );
    }
}
